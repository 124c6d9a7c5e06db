"""Runs Hanabi and Motes in turn on the benchmark scenes, and prints a Markdown table."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median, quantiles
from typing import Any

HERE = Path(__file__).resolve().parent
EFFECTS = HERE.parents[1] / "effects"

# A frame that is mostly overhead needs this many samples for a steady median. The peer takes as
# many of its empty frame.
STEADY_FRAMES = 100
STEADY_WARMUP = 30


@dataclass(frozen=True)
class Scene:
    """An effect, and what the peer needs to know of it."""

    name: str
    effect: str
    target: float
    count: int = 1_000_000
    size: float = 0.04
    blend: str = "add"
    peer_flags: tuple[str, ...] = ()
    raster: str = "auto"
    texture: Path | None = None
    folder: Path = EFFECTS
    is_short: bool = False


TRAILS = ("--trails", "--instances", "10")
SCENES = [
    Scene("dust", "dust", 15),
    Scene("embers", "embers", 4.5, size=0.16),
    Scene("haze", "haze", 5, blend="alpha"),
    Scene("fog", "fog", 12, count=20_000, size=2, blend="alpha"),
    Scene("churn", "churn", 13.5, peer_flags=("--churn",)),
    Scene("swarm", "swarm", 9, count=100_000, peer_flags=("--instances", "1000")),
    Scene("dust-quads", "dust", 2.5, raster="quads"),
    Scene("fog-additive", "fog", 4.2, count=20_000, size=2),
    Scene("mixed", "mixed", 2, peer_flags=("--puff",), folder=HERE),
    Scene("trails", "trails", 3, count=10_000, size=0.08, peer_flags=TRAILS, folder=HERE),
    Scene("cubes", "cubes", 2, 100_000, 0.1, "alpha", peer_flags=("--cubes",), folder=HERE),
    Scene("dust-10k", "dust", 2, count=10_000, is_short=True),
]
OTHER_TARGET = 2

COLUMNS = {
    "Scene": "---",
    "Hanabi ms": "--:",
    "its empty frame, taken off": "--:",
    "Motes ms": "--:",
    "Motes' empty frame, taken off": "--:",
    "drawn by": "---",
    "Ratio": "--:",
    "Target": "--:",
    "Hanabi's light": "--:",
    "Motes' light": "--:",
}


def median_error(samples: list[float]) -> float:
    """The standard error of a median, by the interquartile range, which outliers leave alone."""
    if len(samples) < 2:
        return 0
    low, _, high = quantiles(samples, method="inclusive")
    return 0.93 * (high - low) / math.sqrt(len(samples))


@dataclass
class Result:
    """What one contender's runs of a scene have given so far."""

    ms: list[float] = field(default_factory=list)
    empty_ms: list[float] = field(default_factory=list)
    light: float = 0

    def net_ms(self) -> float | None:
        """What the particles add to a frame, or None if that is lost in the noise."""
        net = median(self.ms) - median(self.empty_ms)
        noise = math.hypot(median_error(self.ms), median_error(self.empty_ms))
        return net if net > 2 * noise else None


class RunFailed(Exception):
    """A contender exited with an error."""


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise RunFailed(f"{command[0]} failed: {done.stderr.strip()[-600:]}")
    return done.stdout


def frame_flags(args: argparse.Namespace, is_short: bool) -> list[object]:
    frames, warmup = (STEADY_FRAMES, STEADY_WARMUP) if is_short else (0, 0)
    return ["--frames", max(args.frames, frames), "--warmup", max(args.warmup, warmup)]


def look_flags(scene: Scene) -> list[object]:
    return ["--count", scene.count, "--size", scene.size, "--blend", scene.blend]


def run_peer(scene: Scene, args: argparse.Namespace) -> Any:
    texture = ["--texture", scene.texture] if scene.texture else []
    flags = [*look_flags(scene), *frame_flags(args, scene.is_short), *scene.peer_flags, *texture]
    return json.loads(run(args.peer, *flags))


def motes_effect(scene: Scene) -> tuple[str, list[object]]:
    """The text of the scene's effect, and the flags that complete it."""
    source = (scene.folder / f"{scene.effect}.toml").read_text(encoding="utf-8")

    def set_first(key: str, value: object) -> str:
        line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
        return re.sub(f"(?m)^{key} = .*", lambda _: line, source, count=1)

    if scene.texture:
        source = set_first("texture", str(scene.texture.resolve()))
    if source.count("[[emitter]]") == 1:
        return source, look_flags(scene)
    # A flag would change every emitter, and the peer's change only the first.
    source = set_first("burst", scene.count)
    return set_first("size", scene.size), []


def run_motes(source: str, flags: list[object], args: argparse.Namespace) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        effect, report = Path(folder, "effect.toml"), Path(folder, "report.json")
        effect.write_text(source, encoding="utf-8")
        run(args.motes, "bench", effect, *flags, "--json", report)
        return json.loads(report.read_text(encoding="utf-8"))


def milliseconds(ms: float | None) -> str:
    return "within noise" if ms is None else f"{ms:.{1 if ms >= 10 else 3}f}"


def judge(theirs: Result, ours: Result, target: float) -> list[str]:
    """The cells for the ratio and the target."""
    their_ms, our_ms = theirs.net_ms(), ours.net_ms()
    if their_ms is None or our_ms is None:
        return ["unknown", f"{target:g}×, not judged"]
    ratio = their_ms / our_ms
    return [f"{ratio:.2f}×", f"{target:g}×" + ("" if ratio >= target else ", missed")]


def race(scene: Scene, args: argparse.Namespace) -> tuple[list[str], dict[str, str]]:
    """The scene's row of the table, and the device, which is the one that the peer chose."""
    theirs, ours = Result(), Result()
    source, look = motes_effect(scene)
    for _ in range(args.rounds):
        peer = run_peer(scene, args)
        theirs.ms += peer["wall_ms"]
        theirs.empty_ms += peer["empty_ms"]
        theirs.light = sum(peer["total_light"])

        where = ["--raster", scene.raster, "--device", peer["device"]]
        # An empty file is an effect with no emitters, as the peer's empty frame has no effect.
        empty = run_motes("", [*where, *frame_flags(args, is_short=True)], args)
        report = run_motes(source, [*where, *look, *frame_flags(args, scene.is_short)], args)
        ours.ms += report["runs"][0]["wall_ms"]["samples"]
        ours.empty_ms += empty["runs"][0]["wall_ms"]["samples"]
        ours.light = sum(report["runs"][0]["total_light"])
    if not (theirs.light > 0 and ours.light > 0):
        raise RunFailed(f"a picture is black: Hanabi has {theirs.light}, Motes {ours.light}")

    times = [ms for side in (theirs, ours) for ms in (side.net_ms(), median(side.empty_ms))]
    row = [
        scene.name,
        *map(milliseconds, times),
        report["runs"][0]["drawn_by"],
        *judge(theirs, ours, args.target or scene.target),
        f"{theirs.light:.0f}",
        f"{ours.light:.0f}",
    ]
    return row, report["device"]


def variations(scene: Scene, args: argparse.Namespace) -> list[Scene]:
    """The scene itself, and then with each further count, size and texture."""
    other = replace(scene, target=min(scene.target, OTHER_TARGET))
    return [
        scene,
        *(replace(other, name=f"{scene.name}, count {n}", count=n) for n in args.count),
        *(replace(other, name=f"{scene.name}, size {s:g}", size=s) for s in args.size),
        *(replace(other, name=f"{scene.name}, {plain(t.name)}", texture=t) for t in args.texture),
    ]


def plain(name: str) -> str:
    """A file's name, without whatever Markdown could take for markup."""
    return re.sub(r"[^A-Za-z0-9.-]", " ", name)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_args() -> argparse.Namespace:
    names = [scene.name for scene in SCENES]
    parser = argparse.ArgumentParser(prog="scripts/peer", description=__doc__)
    parser.add_argument("--scene", nargs="+", choices=names, default=names, help="default: all")
    parser.add_argument("--count", nargs="+", type=positive, default=[], help="further counts")
    parser.add_argument("--size", nargs="+", type=float, default=[], help="further sizes, in m")
    parser.add_argument("--texture", nargs="+", type=Path, default=[], help="further PNG files")
    parser.add_argument("--frames", type=positive, default=9, help="measured frames in a run")
    parser.add_argument("--warmup", type=positive, default=2, help="frames discarded before those")
    parser.add_argument("--rounds", type=positive, default=1, help="runs of each, in turn")
    parser.add_argument("--target", type=float, help="one target ratio for every row")
    parser.set_defaults(motes=os.environ.get("MOTES"), peer=os.environ.get("PEER"))
    return parser.parse_args()


def main() -> int:
    args = parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n|{'|'.join(COLUMNS.values())}|", flush=True)
    chosen = [scene for scene in SCENES if scene.name in args.scene]
    device, failures = None, 0
    for scene in (each for scene in chosen for each in variations(scene, args)):
        try:
            row, device = race(scene, args)
        except (RunFailed, OSError) as failure:
            print(f"{scene.name}: {failure}", file=sys.stderr)
            row, failures = [scene.name, "failed", *[""] * (len(COLUMNS) - 2)], failures + 1
        print(f"| {' | '.join(row)} |", flush=True)

    if device:
        print(f"\nDevice: {device['name']}, {device['driver']} ({device['type']}).")
    print(
        "Whole frames by the host's clock at 1920×1080, less each side's own empty frame. They are "
        f"medians of {args.frames * args.rounds}, or of at least {STEADY_FRAMES * args.rounds} for "
        "empty frames and `dust-10k`. Hanabi's texture has no mips, which is cheaper, and it does "
        "not sort; Motes sorts what it blends by alpha."
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
