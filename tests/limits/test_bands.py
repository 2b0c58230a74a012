"""A large picture goes to its file in bands, and is never held as floats."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.pictures import noise_bytes
from support.program import not_under_sanitizers

pytestmark = [pytest.mark.slow, not_under_sanitizers("they take memory of their own")]
WIDTH, HEIGHT = 3301, 2803


def peak_bytes(cleave, *arguments):
    """A small process starts the program, since a child's peak includes its parent's size at the fork."""
    script = (
        "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, *cleave.command(*arguments)]
    return 1024 * int(subprocess.check_output(command, env=cleave.environment).split()[-1])


@pytest.mark.parametrize("line", ["unsharp", "unsharp --shape gpu", "hue --shape gpu-generated", "cubic"])
def test_bands_give_the_file_of_the_whole_picture(cleave, line):
    """A TIFF is written whole."""
    Image.fromarray(noise_bytes(HEIGHT, WIDTH, 3)).save("in.bmp")
    job = [*line.split(), "-i", "in.bmp", "--size", f"{WIDTH}x{HEIGHT}"]
    for name in ("bands.png", "whole.tif"):
        cleave.run("render", *job, "-o", name)
    assert np.array_equal(
        *(np.asarray(Image.open(name).convert("RGB")) for name in ("bands.png", "whole.tif"))
    )


def test_clamping_is_counted_over_all_the_bands(cleave):
    Path("mine.cl").write_text(
        "stage float4 mine(int x, int y) { return (float4)((float3)(y / 999.0f), 1); }"
    )
    job = ["render", "mine.cl", "--size", f"{WIDTH}x{HEIGHT}", "--no-trial", "-o", "out.jpg"]
    assert "outside 0..1" in cleave.run(*job).stderr


def test_a_photograph_needs_few_bytes_for_each_pixel(cleave):
    """The photograph lies on its side, as a camera saves a portrait."""
    exif = Image.Exif()
    exif[0x112] = 6
    Image.fromarray(noise_bytes(40, 60, 3)).resize((6000, 4000)).save("in.jpg", exif=exif)
    job = ["render", "unsharp", "-i", "in.jpg", "-o", "out.jpg"]
    cleave.run(*job)  # the driver's compiler needs memory too
    assert peak_bytes(cleave.on_one_thread(), *job) < 24 * 6000 * 4000
    assert Image.open("out.jpg").size == (4000, 6000)
