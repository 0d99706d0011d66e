#!/usr/bin/env python3
"""Times shadelab and a peer in turn on the same workloads, and prints the ratios.

usage: scripts/compare.py SHADELAB BEVY_PEER [WORKLOAD...]
       scripts/compare.py SHADELAB FLOOR floor
Exits 1 if a ratio is under its target.
"""

import json
import math
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

ROUNDS = 3
BEVY_TARGETS = {"sprites": 8.0, "particles": 1.25, "hulls": 2.0, "flood": 2.0}
TARGETS = {**BEVY_TARGETS, "floor": 0.87}  # Within 15% of the floor's time.
PLAIN = '[render]\nbackground = "#333333"\nmsaa = 1\nshadows = false\n'


def soft_disc_png() -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def texel(x: int, y: int) -> bytes:
        alpha = max(0.0, 1 - math.hypot(x / 31.5 - 1, y / 31.5 - 1))
        return bytes([255, 255, 255, int(alpha * 255)])

    rows = b"".join(b"\0" + b"".join(texel(x, y) for x in range(64)) for y in range(64))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 64, 64, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def sphere_obj(sectors: int = 32, stacks: int = 16) -> str:
    lines = []
    for stack in range(stacks + 1):
        for sector in range(sectors):
            polar, around = math.pi * stack / stacks, math.tau * sector / sectors
            n = (math.sin(polar) * math.sin(around), math.cos(polar), math.sin(polar) * math.cos(around))
            lines += ["v %.6f %.6f %.6f" % tuple(c / 2 for c in n), "vn %.6f %.6f %.6f" % n]
    for stack in range(stacks):
        for sector in range(sectors):
            a, b = (stack * sectors + s % sectors + 1 for s in (sector, sector + 1))
            faces = [(a, a + sectors, b)] * (stack > 0) + [(b, a + sectors, b + sectors)] * (stack < stacks - 1)
            lines += ["f " + " ".join(f"{i}//{i}" for i in face) for face in faces]
    return "\n".join(lines) + "\n"


def cloud(alpha: str) -> str:
    return f"""{PLAIN}[camera]\nposition = [0, 0, 50]
[[object]]\nmesh = "quad"\ntexture = "disc.png"\nshading = "unlit"\nalpha = "{alpha}"\nbillboard = true
scale = [0.25, 0.25, 0.25]\nscatter = {{ count = 100000, size = [40, 20, 40], seed = 1 }}\n"""


def spheres(side: int, mode: str, thickness: int) -> str:
    offsets = [(i - (side - 1) / 2) * 1.5 for i in range(side)]
    objects = "".join(
        f'[[object]]\nmesh = "sphere.obj"\nshading = "unlit"\noutline = true\nposition = [{x}, {y}, 0]\n'
        for y in offsets
        for x in offsets
    )
    camera = f"[camera]\nposition = [0, 0, {side * 2.25}]\n"
    return f'{PLAIN}{camera}[outline]\nmode = "{mode}"\nthickness = {thickness}\n{objects}'


SCENES = {
    "sprites": cloud("blend"),
    "particles": cloud("add"),
    "floor": cloud("add"),
    "hulls": spheres(20, "pixels", 3),
    "flood": spheres(5, "flood", 24),
}


def figures(*command: str) -> list[float]:
    """The frame time, the first frame's time and the peak memory in MB."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    report = json.loads(output)
    return [report["frame_ms"], report["first_frame_ms"], usage.ru_maxrss / 1024]


def main(shadelab: str, peer: str, *workloads: str) -> int:
    short = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "disc.png").write_bytes(soft_disc_png())
        Path(folder, "sphere.obj").write_text(sphere_obj())
        for name in workloads or BEVY_TARGETS:
            scene = Path(folder, f"{name}.toml")
            scene.write_text(SCENES[name])
            bench = (shadelab, "bench", str(scene), "--size", "1280x720", "--json")
            pairs = [(figures(*bench), figures(peer, name)) for _ in range(ROUNDS)]
            ratio = statistics.median(theirs[0] / ours[0] for ours, theirs in pairs)
            ours, theirs = ([statistics.median(column) for column in zip(*runs)] for runs in zip(*pairs))
            frame, first, memory = (f"{mine:.0f} / {other:.0f}" for mine, other in zip(ours, theirs))
            print(f"{name:10} shadelab / peer: {frame} ms, {ratio:.2f}x; first frame {first} ms; {memory} MB")
            if ratio < TARGETS[name]:
                short.append(f"{name} {ratio:.2f}x < {TARGETS[name]}x")
    print("; ".join(short) or "every frame-time target met")
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
