#!/usr/bin/env python3
"""Measures the gaps between the window's frames while it opens a million triangles, switches modes and exports.

usage: xvfb-run -s '-screen 0 1280x720x24' scripts/stalls.py SHADELAB
The pointer never rests, so that a frame is always due. The test driver notes when each is shown.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from figures import write_grid

ROOT = Path(__file__).resolve().parent.parent
SCENE = '[[object]]\nmesh = "{}"\noutline = true\nscale = [0.004, 0.02, 0.004]\nposition = [-1.4, -1, -1.4]\n'
# Where the controls are, in a window of 1280 x 720.
MODES = ((211, 133), (249, 133), (288, 133), (156, 157))
EXPORT, WRITE = (267, 16), (982, 407)


def xdotool(words: str) -> None:
    subprocess.run(["xdotool", *words.split()], check=True)


def stir(is_done: Callable[[], bool]) -> None:
    """Moves the pointer in an empty corner of the panel, for a second at least."""
    while True:
        xdotool("mousemove 1270 700 sleep 0.008 mousemove 1272 702 sleep 0.008 " * 60)
        if is_done():
            return


def click(place: tuple[int, int]) -> None:
    xdotool(f"mousemove {place[0]} {place[1]} sleep 0.02 mousedown 1 sleep 0.02 mouseup 1")


def main(shadelab: Path, folder: Path) -> None:
    write_grid(folder, 1_000_000)
    scene, log = folder / "scene.toml", folder / "log"
    scene.write_text(SCENE.format("cube"))
    driver = subprocess.check_output([ROOT / "tests/driver/build", folder], text=True).strip()
    variables = {**os.environ, "VK_ICD_FILENAMES": driver, "REPORT_FRAMES": "1", "XDG_STATE_HOME": str(folder)}
    window = subprocess.Popen([shadelab, scene], cwd=folder, env=variables, stderr=log.open("w"))

    def until_it_says(word: str, cause: Callable[[], object]) -> None:
        before, limit = log.read_text().count(word), time.time() + 90
        cause()
        stir(lambda: log.read_text().count(word) > before or time.time() > limit)
        if time.time() > limit:
            sys.exit(f"the window never said {word}")

    def until_drawn() -> None:
        """A screenshot waits its turn behind the picture."""
        until_it_says("Saved", lambda: xdotool("key F12"))

    def open_grid() -> None:
        until_it_says("read again", lambda: scene.write_text(SCENE.format("grid.glb")))
        until_drawn()

    def switch_modes() -> None:
        for place in MODES:
            click(place)
            until_drawn()

    def export() -> None:
        click(EXPORT)
        seconds = iter(range(8))
        stir(lambda: next(seconds) == 7)
        until_it_says("Packed", lambda: click(WRITE))

    jobs = {"Nothing": lambda: stir(lambda: True), "Opening": open_grid, "Exporting": export}
    try:
        xdotool("search --sync --onlyvisible --name shadelab windowfocus --sync")
        until_drawn()
        for name, job in {**jobs, "Switching modes": switch_modes}.items():
            began = time.time()
            job()
            times = [it for it in map(float, re.findall(r"frame at (\S+)", log.read_text())) if it > began]
            gaps = [1000 * (later - earlier) for earlier, later in zip([began, *times], times)]
            print(f"| {name} | {time.time() - began:.0f} | {statistics.median(gaps):.0f} | {max(gaps):.0f} |")
    finally:
        window.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        main(Path(sys.argv[1]).resolve() if len(sys.argv) == 2 else sys.exit(__doc__), Path(work))
