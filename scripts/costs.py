#!/usr/bin/env python3
"""Counts the instructions of a Godot pack's shaders, and of Godot's own for the same job, on two GPUs' compilers.

usage: xvfb-run scripts/costs.py SHADELAB
It prints the rows of the table in docs/performance.md. It exits 1 if a count is over its limit or over that table's.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
GODOT = ROOT / "scripts/engines/godot"
JOBS = {
    "toon": 'mesh = "sphere"; texture = "grid"',
    "outline": 'mesh = "sphere"; shading = "unlit"; outline.mode = "pixels"',
    "billboard": 'mesh = "quad"; shading = "unlit"; texture = "glow"; alpha = "blend"; billboard = true',
    "triplanar": 'mesh = "sphere"; shading = "pbr"; triplanar.albedo = "rock-albedo"; '
    'triplanar.normal = "rock-normal"; triplanar.occlusion = "rock-occlusion"',
}

LAYER = '{ albedo = "grass-albedo", normal = "grass-normal", height = "grass-height", slope = [0, 30] }'
# Features that Godot's own material lacks. Each adds its keys to a job, and is held to the table alone.
FEATURES = {
    "toon, face": ("toon", "toon.face = true"),
    "toon, rim in pixels": ("toon", "toon.rim = 1; toon.rim_pixels = 4"),
    "toon, flatten": ("toon", "flatten = 1"),
    "outline, wobble": ("outline", "outline.wobble = 2"),
    "triplanar, 1 layer": ("triplanar", f"triplanar.layer = [{LAYER}]"),
    "triplanar, 8 layers": ("triplanar", f"triplanar.layer = [{', '.join([LAYER] * 8)}]"),
    "triplanar, parallax": ("triplanar", 'triplanar.height = "rock-height"; triplanar.parallax = 0.05'),
}


class Chip(NamedTuple):
    title: str
    report_variable: dict[str, str]
    # Finds each shader's stage, its instructions, how many waves or threads fit, and what tells it from others.
    report: str


CHIPS = {
    "deck": Chip(
        "Steam Deck",
        {"RADV_DEBUG": "shaderstats,nocache"},
        r"(?s)(?P<stage>Vertex|Pixel) Shader[\w ]*:\n\*.*?per SIMD: (?P<fit>\d+).*?Hash: (\d+)\s+Instructions: "
        r"(?P<count>\d+)",
    ),
    "apple": Chip(
        "Apple M1",
        {"AGX_MESA_DEBUG": "shaderdb"},
        r"(?P<stage>VS|FS) shader: (?P<count>\d+) instrs(.*?) (?P<fit>\d+) threads(.*)",
    ),
}


class Cost(NamedTuple):
    vertex: int
    pixel: int
    occupancy: int


def output_of(*words: object, **variables: str) -> str:
    command, environment = [str(word) for word in words], {**os.environ, **variables}
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True, env=environment)


def played(pack: Path, chip: str, job: str) -> str:
    """What Godot and the driver print."""
    window = ("--audio-driver", "Dummy", "--rendering-method", "mobile", "--resolution", "160x90")
    script = ("--script", ROOT / "scripts/engines/costs.gd", "--", job)
    # Godot keeps its pipelines there, and one that it has kept is not compiled again.
    with tempfile.TemporaryDirectory() as home:
        variables = {"CHIP": chip, "XDG_DATA_HOME": home, **CHIPS[chip].report_variable}
        log = output_of(GODOT, "--path", pack, *window, *script, **variables)
    if re.search("(SHADER|SCRIPT) ERROR", log):
        sys.exit(log[-2000:])
    return log


def packed(shadelab: str, folder: str, keys: str) -> Path:
    """A Godot project of one object, beside its scene.toml."""
    scene, pack = Path(folder, "scene.toml"), Path(folder, "pack")
    plain = 'render = { background = "#000000", msaa = 1, shadows = false }\n[[object]]\n'
    scene.write_text(plain + keys.replace("; ", "\n"))
    output_of(shadelab, "pack", scene, "--engine", "godot", "-o", pack)
    output_of(GODOT, "--headless", "--path", pack, "--import")
    return pack


def cost(pack: Path, chip: str, job: str) -> Cost:
    log = played(pack, chip, job)
    shaders = {found.groups(): found for found in re.finditer(CHIPS[chip].report, log.split("COUNT\n")[1])}.values()
    vertex = [int(it["count"]) for it in shaders if it["stage"].startswith("V")]
    pixel = [it for it in shaders if not it["stage"].startswith("V")]
    return Cost(sum(vertex), sum(int(it["count"]) for it in pixel), min(int(it["fit"]) for it in pixel))


def edge_passes(shadelab: str) -> None:
    """Prints the pixel shaders that `edges` adds to a frame on the Steam Deck, as instructions and waves."""
    def shaders(mode: str) -> dict[str, set[tuple[int, int]]]:
        with tempfile.TemporaryDirectory() as folder:
            pack = packed(shadelab, folder, JOBS["outline"].replace("pixels", mode))
            logs = {"Godot": played(pack, "deck", "pack")}
            for samples in (1, 4):
                bench = ("bench", Path(folder, "scene.toml"), f"--set=render.msaa={samples}", "--frames=1")
                # One thread, or the reports of two shaders would be mixed.
                variables = {"CHIP": "deck", "RAYON_NUM_THREADS": "1", **CHIPS["deck"].report_variable}
                logs[f"msaa = {samples}"] = output_of(GODOT.with_name("in-testing"), shadelab, *bench, **variables)
        found = {host: re.finditer(CHIPS["deck"].report, log) for host, log in logs.items()}
        return {host: {(int(it["count"]), int(it["fit"])) for it in each if it["stage"] == "Pixel"}
                for host, each in found.items()}

    without = shaders("off")
    for host, own in shaders("edges").items():
        print(f"edges, {host}:", *sorted(own - without[host]))


def faults(ours: Cost, godots: Cost | None, listed: Cost) -> list[str]:
    found = [] if ours.occupancy >= max((godots or listed).occupancy, listed.occupancy) else ["fewer waves fit"]
    for stage, own, other, earlier in zip(("vertex", "pixel"), ours, godots or listed, listed):
        if own > min(other * 1.25 + 80, earlier):
            found.append(f"the {stage} stage has too many instructions")
    return found


def listed_cost(start: str) -> Cost:
    rows = [row for row in (ROOT / "docs/performance.md").read_text().splitlines() if row.startswith(start)]
    return Cost._make(map(int, re.findall(r"(\d+) / ", rows[0]))) if rows else Cost(0, 0, 0)


def main(shadelab: str) -> int:
    failed = False
    known: dict[tuple[str, str], Cost] = {}
    for name, (job, more) in {**{it: (it, "") for it in JOBS}, **FEATURES}.items():
        with tempfile.TemporaryDirectory() as folder:
            pack = packed(shadelab, folder, f"{JOBS[job]}; {more}")
            for chip in ["deck"] if more else CHIPS:
                ours, godots = cost(pack, chip, "pack"), known.get((chip, job)) or cost(pack, chip, job)
                known[chip, job] = godots
                start = f"| `{name}` | {CHIPS[chip].title} |"
                print(start, *(f"{own} / {other} |" for own, other in zip(ours, godots)), flush=True)
                for fault in faults(ours, None if more else godots, listed_cost(start)):
                    print(f"FAILED: {fault}")
                    failed = True
    edge_passes(shadelab)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
