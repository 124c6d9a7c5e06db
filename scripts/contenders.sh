# shellcheck shell=bash
# Sourced by the scripts that time Motes beside its peer.

# These are relative to the caller's folder, which setup.sh leaves.
[[ ${MOTES:-} != [^/]*/* ]] || MOTES=$PWD/$MOTES
[[ ${PEER:-} != [^/]*/* ]] || PEER=$PWD/$PEER
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# Builds with optimisation, and prints the path of the binary.
build() {
    cargo build --release --locked --message-format json-render-diagnostics "$@" |
        sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}

# Exports MOTES and PEER, after building whichever the caller has not named.
build_contenders() {
    command -v python3 >/dev/null || need python3
    if [[ -z ${MOTES:-} ]]; then
        # shellcheck disable=SC2119 # No further package is needed.
        set_up
        MOTES=$(build --bin motes "${features[@]}")
    fi
    if [[ -z ${PEER:-} ]]; then
        say "building the peer, which takes about ten minutes the first time"
        PEER=$(build --manifest-path benches/hanabi/Cargo.toml --example hanabi-peer)
    fi
    export MOTES PEER
}
