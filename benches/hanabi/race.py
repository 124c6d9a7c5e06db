"""Runs Hanabi and Motes in turn on the benchmark scenes, and prints a Markdown table."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Any

EFFECTS = Path(__file__).resolve().parents[2] / "effects"


@dataclass(frozen=True)
class Scene:
    """A built-in effect, and what the peer needs to know of it."""

    name: str
    effect: str
    target: float
    count: int = 1_000_000
    size: float = 0.04
    blend: str = "add"
    peer_flags: tuple[str, ...] = ()
    raster: str = "auto"
    texture: Path | None = None


SCENES = [
    Scene("dust", "dust", 10),
    Scene("embers", "embers", 3, size=0.16),
    Scene("haze", "haze", 2, blend="alpha"),
    Scene("fog", "fog", 3, count=20_000, size=2, blend="alpha"),
    Scene("churn", "churn", 5, peer_flags=("--churn",)),
    Scene("swarm", "swarm", 5, count=100_000, peer_flags=("--instances", "1000")),
    Scene("dust-quads", "dust", 2, raster="quads"),
    Scene("fog-additive", "fog", 1.2, count=20_000, size=2),
]
OTHER_TARGET = 2


@dataclass
class Result:
    """What one contender's runs of a scene have given so far."""

    ms: list[float] = field(default_factory=list)
    light: float = 0


class RunFailed(Exception):
    """A contender exited with an error."""


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise RunFailed(f"{command[0]} failed: {done.stderr.strip()[-600:]}")
    return done.stdout


def shared_flags(scene: Scene, args: argparse.Namespace) -> list[object]:
    return [
        *("--count", scene.count, "--size", scene.size, "--blend", scene.blend),
        *("--frames", args.frames, "--warmup", args.warmup),
    ]


def run_peer(scene: Scene, args: argparse.Namespace) -> Any:
    texture = ["--texture", scene.texture] if scene.texture else []
    return json.loads(run(args.peer, *shared_flags(scene, args), *scene.peer_flags, *texture))


def run_motes(scene: Scene, args: argparse.Namespace, device: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        effect: str | Path = scene.effect
        if scene.texture:
            source = (EFFECTS / f"{scene.effect}.toml").read_text(encoding="utf-8")
            path = json.dumps(str(scene.texture.resolve()), ensure_ascii=False)
            effect = Path(folder, "textured.toml")
            effect.write_text(source.replace('"soft-disc"', path), encoding="utf-8")
        report = Path(folder, "report.json")
        flags = ["--raster", scene.raster, "--device", device, "--json", report]
        run(args.motes, "bench", effect, *shared_flags(scene, args), *flags)
        return json.loads(report.read_text(encoding="utf-8"))


def race(scene: Scene, args: argparse.Namespace) -> tuple[list[str], dict[str, str]]:
    """The scene's row of the table, and the device, which is the one that the peer chose."""
    theirs, ours, empty = Result(), Result(), []
    for _ in range(args.rounds):
        peer = run_peer(scene, args)
        theirs.ms += peer["wall_ms"]
        theirs.light = sum(peer["total_light"])
        empty += peer["empty_ms"]
        report = run_motes(scene, args, peer["device"])
        ours.ms += report["runs"][0]["wall_ms"]["samples"]
        ours.light = sum(report["runs"][0]["total_light"])
    if not (theirs.light > 0 and ours.light > 0):
        raise RunFailed(f"a picture is black: Hanabi has {theirs.light}, Motes {ours.light}")

    net = median(theirs.ms) - median(empty)
    ratio = net / median(ours.ms)
    target = args.target or scene.target
    row = [
        scene.name,
        *(f"{ms:.{1 if ms >= 10 else 3}f}" for ms in (net, median(empty), median(ours.ms))),
        report["runs"][0]["drawn_by"],
        f"{ratio:.2f}×",
        f"{target:g}×" + ("" if ratio >= target else ", missed"),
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
    print(
        "| Scene | Hanabi ms | its empty frame, taken off | Motes ms | drawn by | Ratio | Target "
        "| Hanabi's light | Motes' light |\n|---|--:|--:|--:|---|--:|--:|--:|--:|",
        flush=True,
    )
    chosen = [scene for scene in SCENES if scene.name in args.scene]
    device, failures = None, 0
    for scene in (each for scene in chosen for each in variations(scene, args)):
        try:
            row, device = race(scene, args)
        except (RunFailed, OSError) as failure:
            print(f"{scene.name}: {failure}", file=sys.stderr)
            row, failures = [scene.name, "failed", *[""] * 7], failures + 1
        print(f"| {' | '.join(row)} |", flush=True)

    if device:
        print(f"\nDevice: {device['name']}, {device['driver']} ({device['type']}).")
    print(
        f"Whole frames by the host's clock at 1920×1080, medians of {args.frames * args.rounds}. "
        "Hanabi's texture has no mips, which is cheaper, and it does not sort; Motes sorts `haze` "
        "and `fog`."
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
