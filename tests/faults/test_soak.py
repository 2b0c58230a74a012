"""Switches, resizes, reloads and edits at random, and watches what the process holds.

CLEAVE_SOAK_FRAMES sets the length.
"""

import os
import random
from pathlib import Path

import numpy as np
import pytest
from support.desktop import tool
from support.layer import under_layer
from support.live import gauged_counter, write_gauge

FRAMES = int(os.environ.get("CLEAVE_SOAK_FRAMES", "3000"))
KEYS = [*"ppvv123iwdnamcsr", "F5", "ctrl+z", "ctrl+y", "plus", "f"]


def resident_mib(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def counts():
    """Frames so far, OpenCL objects and OpenGL objects, as the layer last saw them."""
    lines = Path("census").read_text().split("\n")[:-1]
    return [int(word) for word in lines[-1].split()] if lines else [0, 0, 0]


def stir(window, chance):
    match chance.choice(["key"] * 5 + ["resize", "save", "slide"]):
        case "key":
            window.press(chance.choice(KEYS))
        case "resize":
            window.resize(chance.randrange(480, 640), chance.randrange(400, 440))
        case "save":
            write_gauge(chance.choice([10, 90, 200]))
        case "slide":
            tool("xdotool", "mousemove", "--window", window.id, chance.randrange(150, 300), 159, "click", 1)
    tool("xdotool", "sleep", 0.05)


@pytest.mark.slow
def test_memory_and_objects_stay_flat(cleave, open_window):
    Path("census").touch()
    # The address sanitizer holds on to freed memory, by default so much that it swings by hundreds of MiB.
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=4"
    program = under_layer(cleave).with_env(CLEAVE_LAYER_CENSUS="census", ASAN_OPTIONS=sanitizer)
    # The first real build loads the driver's compiler, which takes over 100 MiB. With an empty cache, that
    # happens at the start, and not whenever the window first needs a kernel that no other test has built.
    program = program.with_env(POCL_CACHE_DIR=str(Path("kernels").resolve()))
    window = open_window(gauged_counter(), "--no-vsync", program=program)
    window.resize(560, 420)
    chance, samples = random.Random(7), []
    while counts()[0] < FRAMES:
        assert len(samples) < FRAMES, f"the frames have stopped: {window.messages}"
        stir(window, chance)
        samples.append([resident_mib(window.process), *counts()[1:]])
    window.press("Escape")
    assert window.quit()["interop"] == "shared"

    # Programs are built in the first half. After that, what is held depends only on what is showing.
    third, last = (np.median(quarter, axis=0) for quarter in np.array_split(np.array(samples), 4)[2:])
    print(f"{len(samples)} actions; MiB, OpenCL and OpenGL objects went from {third} to {last}")
    assert (last <= third + [40, 40, 2]).all(), (third, last)
