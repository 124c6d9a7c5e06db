# shellcheck shell=bash
# Sourced by the other scripts. It moves to the top of the checkout, and defines their set-up.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
tools_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}" 2>/dev/null || echo "$PWD/target")/tools

say() {
    echo "motes: $*" >&2
}

is_debian() {
    [[ -f /etc/debian_version ]]
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|[[:space:]])installed ]]
}

apt_get() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >&2
}

# Installs whichever of the given Debian packages are missing. Elsewhere it only names them.
need() {
    if ! is_debian; then
        say "this is not Debian or Ubuntu, so install the equivalents of these yourself: $*"
        return
    fi
    local package missing=() available=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "missing: ${missing[*]}"
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        say "there is no sudo here, so run as root: apt-get install ${missing[*]}"
        exit 1
    fi
    apt_get update || say "some package lists could not be updated; trying those at hand"
    for package in "${missing[@]}"; do
        if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
            available+=("$package")
        else
            say "this distribution has no $package, so whatever needs it will fail"
        fi
    done
    ((${#available[@]})) || return 0
    say "installing: ${available[*]}"
    apt_get install --yes --no-install-recommends "${available[@]}"
}

has_vulkan_driver() {
    [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] ||
        compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null ||
        compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null
}

# Debian's libshaderc lacks glslang's symbols, so it links only once merged with those archives.
# Which of them exist differs between releases.
merge_shaderc() {
    local combined=$1 merged=$2 name archive
    mkdir -p "$(dirname "$merged")"
    (
        # ar's scripts cannot quote, and the checkout's path may hold spaces.
        cd "$(dirname "$merged")" || exit
        {
            echo "create partial.a"
            for name in shaderc_combined glslang MachineIndependent GenericCodeGen OSDependent \
                OGLCompiler SPIRV SPIRV-Tools-opt SPIRV-Tools; do
                archive=$(dirname "$combined")/lib$name.a
                [[ ! -f $archive ]] || echo "addlib $archive"
            done
            echo "save"
        } | ar -M
        mv partial.a "$merged"
    )
}

# Installs what building and running need, with any further packages given, and sets `features`
# to the arguments with which cargo should build.
set_up() {
    if ! command -v cargo >/dev/null; then
        say "cargo is not on the PATH; install Rust from https://rustup.rs"
        exit 1
    fi
    local packages=(build-essential libvulkan1) shaderc=${SHADERC_LIB_DIR:-${VULKAN_SDK:-}}
    has_vulkan_driver || packages+=(mesa-vulkan-drivers)
    [[ -n $shaderc ]] || packages+=(libshaderc-dev glslang-dev spirv-tools)
    need "${packages[@]}" "$@"

    local combined merged=$tools_dir/shaderc/libshaderc_combined.a
    if [[ -z $shaderc ]] && is_debian; then
        combined=/usr/lib/$(gcc -print-multiarch)/libshaderc_combined.a
        if [[ -f $combined ]]; then
            [[ $merged -nt $combined ]] || merge_shaderc "$combined" "$merged"
            shaderc=$(dirname "$merged")
            export SHADERC_LIB_DIR=$shaderc
        fi
    fi

    # shellcheck disable=SC2034 # The scripts that source this file read it.
    if [[ -n $shaderc ]]; then
        features=(--features compile-shaders)
    else
        say "found no shaderc, so using the checked-in SPIR-V; SHADERC_LIB_DIR can name one"
        features=(--features cli)
    fi
}
