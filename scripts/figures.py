#!/usr/bin/env python3
"""Measures the tables in docs/, and prints their rows.

usage: scripts/figures.py SHADELAB widths|scaling|lines|workarounds|loading

`loading` needs `assimp` (Debian's assimp-utils) and about 4 GB of memory.
"""

import json
import math
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path

import workloads

PLAIN = '[render]\nbackground = "#333333"\nmsaa = 1\nshadows = false\n'


def report(shadelab: str, command: str, scene: str, key: str, *options: str) -> float:
    """One number from a command's JSON. `scene` is a preset's name or a scene's text."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.toml")
        file.write_text(scene)
        Path(folder, "sphere.obj").write_text(workloads.sphere_obj())
        source = str(file) if "\n" in scene else scene
        value = json.loads(subprocess.check_output([shadelab, command, source, "--json", *options]))
    for part in key.split("."):
        value = value[part]
    return float(value)


def widths(shadelab: str) -> None:
    cameras = [(45, 5, 0), (10, 5, 0), (90, 5, 0), (120, 5, 0), (45, 0.5, 0), (45, 20, 0), (45, 5, 0.8), (90, 5, 0.8)]
    for fov, depth, corner in cameras:
        half = depth * math.tan(math.radians(fov / 2))
        scene = f"""[camera]\nfov = {fov}\nposition = [0, 0, {depth}]\n[outline]\nthickness = 4
            [[object]]\nmesh = "sphere"\noutline = true\nscale = {[half * 0.1] * 3}
            position = [{half * corner * 16 / 9}, {half * corner}, 0]"""
        modes = ["world", "fov-scaled", "pixels", "flood"]
        row = [report(shadelab, "measure", scene, "outline_px.mean", f"--set=outline.mode={mode}") for mode in modes]
        print(f"| {fov}° | {depth} m | {'corner' if corner else 'centre'} |", *(f"{width:.1f} |" for width in row))


def scaling(shadelab: str) -> None:
    def row(name: str, scene: str, *options: str) -> None:
        print(f"| {name} | {report(shadelab, 'bench', scene, 'frame_ms', *options):.0f} |", flush=True)

    for count in (100_000, 1_000_000):
        row(f"{count:,} sorted billboards", f"""{PLAIN}[camera]\nposition = [0, 0, 50]
            [[object]]\nmesh = "quad"\ntexture = "glow"\nshading = "unlit"\nalpha = "blend"\nbillboard = true
            scale = [0.25, 0.25, 0.25]\nscatter = {{ count = {count}, size = [40, 20, 40] }}""")
    for mode in ("octahedral", "flat", "mesh"):
        frames = 1 if mode == "mesh" else 5
        row(f"`forest`, {mode}", "forest", f"--set=impostor.mode={mode}", f"--frames={frames}")
    ball = f"""{PLAIN}[triplanar]\nalbedo = "rock-albedo"\nnormal = "rock-normal"\nheight = "rock-height"
        [[object]]\nmesh = "sphere"\nshading = "pbr"\ntriplanar = true\nscale = [3.8, 3.8, 3.8]"""
    for setting in ("projection=uv", "projection=biplanar", "projection=triplanar", "hex=true"):
        row(f"A sphere with three maps, `{setting}`", ball, f"--set=triplanar.{setting}", "--set=render.anisotropy=1")
    for preset in ("showcase", "portrait", "comic", "landscape"):
        row(f"`{preset}`", preset, "--frames=5")


def workarounds(shadelab: str) -> None:
    """Each on the scene that it is for, with it and without it in turn."""
    many = "[[object]]\nmesh = 'fox'\nclip = 'wave'\nposition = [{0}, 0, -20]\nclip_offset = {0}\n"
    foxes = PLAIN + "".join(many.format(number / 5 - 10) for number in range(100))
    cloud = workloads.cloud("blend").replace("disc.png", "glow")
    for name, scene in (("cpu-sort", cloud), ("handover", workloads.SCENES["hulls"]), ("cpu-skinning", foxes)):
        both: list[list[str]] = [[], [f"--without={name}"]]
        runs = [[report(shadelab, "bench", scene, "frame_ms", "--frames=7", *more) for more in both] for _ in range(3)]
        kept, without = (statistics.median(column) for column in zip(*runs))
        print(f"| `{name}` | {kept:.0f} | {without:.0f} | {without / kept - 1:.0%} |", flush=True)


def write_grid(folder: Path, triangles: int) -> None:
    """A rippled sheet with normals, as grid.glb and grid.obj."""
    side = round(math.sqrt(triangles / 2)) + 1
    positions, normals, indices = array("f"), array("f"), array("I")
    with open(folder / "grid.obj", "w") as obj:
        for z in range(side):
            for x in range(side):
                height, slope = math.sin(x / 9), math.atan(math.cos(x / 9) / 9)
                positions.extend((x, height, z))
                normals.extend((-math.sin(slope), math.cos(slope), 0))
                obj.write(f"v {x} {height:.5f} {z}\nvn {normals[-3]:.5f} {normals[-2]:.5f} 0\n")
        for at in (z * side + x for z in range(side - 1) for x in range(side - 1)):
            for a, b, c in ((at, at + side, at + 1), (at + 1, at + side, at + side + 1)):
                indices.extend((a, b, c))
                obj.write(f"f {a + 1}//{a + 1} {b + 1}//{b + 1} {c + 1}//{c + 1}\n")
    body, length = positions.tobytes() + normals.tobytes() + indices.tobytes(), len(positions) * 4
    vectors = {"bufferView": 0, "componentType": 5126, "count": side * side, "type": "VEC3"}
    text = json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [
            {**vectors, "min": [0, -1, 0], "max": [side, 1, side]}, {**vectors, "byteOffset": length},
            {"bufferView": 0, "byteOffset": 2 * length, "componentType": 5125, "count": len(indices), "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(body)}], "buffers": [{"byteLength": len(body)}],
    }).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(body), len(text), b"JSON")
    (folder / "grid.glb").write_bytes(header + text + struct.pack("<I4s", len(body), b"BIN\0") + body)


def lines(shadelab: str) -> None:
    """Each kind of line, on a ball of few triangles and on one of many."""
    with tempfile.TemporaryDirectory() as folder:
        ball = f"{folder}/ball.obj"
        for sectors in (100, 1000):
            Path(ball).write_text(workloads.sphere_obj(sectors, sectors // 2 + 1))
            options = ("--frames=9", "--set=render.shadows=false")
            modes = [f"--set=outline.mode={mode}" for mode in ("off", "pixels", "edges")]
            row = [report(shadelab, "bench", ball, "frame_ms", *options, mode) for mode in modes]
            print(f"| {sectors ** 2:,} |", *(f"{time:.0f} |" for time in row), flush=True)


def cost(*command: object) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def loading(shadelab: str) -> None:
    for triangles in (100_000, 1_000_000, 10_000_000):
        with tempfile.TemporaryDirectory() as folder:
            # Written by a child, whose memory the measured programs then do not inherit.
            if os.fork() == 0:
                write_grid(Path(folder), triangles)
                os._exit(0)
            os.wait()
            for file in (Path(folder, "grid.glb"), Path(folder, "grid.obj")):
                seconds, memory = min(cost(shadelab, "info", file) for _ in range(3))
                theirs, _ = cost("assimp", "info", file)
                print(f"| {triangles:,} | {file.suffix[1:]} | {seconds:.3f} | {memory:.0f} | {theirs:.2f} |")


if __name__ == "__main__":
    tables = {"widths": widths, "scaling": scaling, "lines": lines, "workarounds": workarounds, "loading": loading}
    if len(sys.argv) != 3 or sys.argv[2] not in tables:
        sys.exit(__doc__)
    tables[sys.argv[2]](sys.argv[1])
