#!/usr/bin/env python3
"""Checks shadelab against a folder of real files, and draws contact sheets of them.

usage: scripts/corpus.py SHADELAB CORPUS OUT

CORPUS/expected.tsv has a header and a row for each file: path, triangles, bounds, posed bounds and notes.
Blank triangles mark an image, and 0 a file that must be refused. A note with DANGLING expects a warning.
The sheets need ImageMagick's `montage` and the DejaVu fonts.
"""

import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TILES_A_SHEET = 63


def run(*command: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=300)


def matches(found: list[float], expected: str) -> bool:
    box = [float(word) for word in expected.split()]
    tolerance = 1e-3 * max(high - low for low, high in zip(box[:3], box[3:]))
    return all(abs(ours - theirs) <= tolerance for ours, theirs in zip(found, box))


def fault(shadelab: str, corpus: Path, row: list[str], tile: Path) -> str:
    """What is wrong with one row, or nothing."""
    path, triangles, *boxes, notes = row
    info = run(shadelab, "info", corpus / path, "--json")
    if triangles == "0":
        return "" if info.returncode == 1 and "no triangles" in info.stderr else "it was not refused"
    if info.returncode:
        return info.stderr.strip()
    report = json.loads(info.stdout)
    drawn = run(shadelab, "render", corpus / path, "--size", "256x224", "--set", "camera.fov=42", "-o", tile)
    if drawn.returncode:
        return drawn.stderr.strip()
    if not triangles:
        return ""
    if report["triangles"] != int(triangles):
        return f"{report['triangles']} triangles, not {triangles}"
    found = report["bounds"]["min"] + report["bounds"]["max"]
    if any(boxes) and not any(matches(found, box) for box in boxes if box):
        return f"bounds {found}, not {boxes}"
    return "no warning" if "DANGLING" in notes and not report["warnings"] else ""


def main(shadelab: str, corpus: Path, out: Path) -> int:
    with open(corpus / "expected.tsv", encoding="utf-8-sig", newline="") as table:
        rows = list(csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    out.mkdir(parents=True, exist_ok=True)
    tiles = [out / f"{number:03} {Path(row[0]).name[:30]}.png" for number, row in enumerate(rows)]
    with ThreadPoolExecutor(2) as pool:
        faults = list(pool.map(lambda row, tile: fault(shadelab, corpus, row, tile), rows, tiles))
    for row, text in zip(rows, faults):
        if text:
            print(f"{row[0]}: {text}")
    drawn = [tile for tile in tiles if tile.exists()]
    for first in range(0, len(drawn), TILES_A_SHEET):
        sheet = out / f"sheet-{first // TILES_A_SHEET + 1}.png"
        layout = ["-font", "DejaVu-Sans", "-tile", "9x", "-geometry", "+2+2"]
        montage = run("montage", "-label", "%t", *drawn[first:first + TILES_A_SHEET], *layout, sheet)
        if montage.returncode:
            sys.exit(montage.stderr)
    print(f"{faults.count('')} of {len(rows)} rows are right; the sheets are in {out}")
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])) if len(sys.argv) == 4 else __doc__)
