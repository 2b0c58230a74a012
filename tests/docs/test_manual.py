"""Runs every block of commands in the README and the manual, as a shell would."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.pictures import noise_bytes, save
from support.program import BUILD, DEADLINE_S, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFUSED = "cleave check mine.toml 2>&1 | grep 'does not pass the exercise'"

# What a test cannot have, and what stands for it.
STAND_INS = {
    "build/cleave ": "cleave ",
    "--camera 0 --frames 300": "--camera test --frames 3",
    "--race cpu": "--race 1",
    "16384x16384": "1024x1024",  # limits/test_tiles.py renders the full size
    "--frames 100": "--frames 5 --size 160x90",
}


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def scripts():
    """Those that build the program are left to CI itself, and the tutorial has a test of its own."""
    for page in PAGES:
        for number, block in enumerate(blocks_of(page, "sh")):
            if page.stem != "tutorial" and not re.search(r"^(\./dev|brew) ", block, re.MULTILINE):
                yield pytest.param(block, id=f"{page.stem}-{number}")


def lay_out_files(cleave, script):
    photo = save("photo.jpg", noise_bytes(36, 64, 3))
    save("heights.npy", np.add.outer(np.arange(9.0), np.arange(16.0)))
    Path("look.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    Path("look.toml").write_text('format = 1\n[[stage]]\nuse = "gaussian"\n')
    Path("evening.toml").write_text(blocks_of(ROOT / "docs/shows.md", "toml")[0])
    for folder in ("photos", "scans"):
        Path(folder).mkdir()
    shutil.copy(photo, "photos")
    for number in (1, 2):
        save(f"scans/{number:04}.tif", noise_bytes(36, 64, 3))
    for film in {"clip.mov", "film.mp4"} & set(script.split()):
        sources = ["-f", "lavfi", "-i", "testsrc2=64x36:d=0.2", "-f", "lavfi", "-i", "sine=d=0.2"]
        subprocess.run(["ffmpeg", "-v", "error", *sources, film], check=True)
    if "handed-in" in script:
        Path("handed-in").mkdir()
        for name in ("answer.toml", "answer.cl"):
            shutil.copy(ROOT / "assets/lessons/03-cuts" / name, "handed-in")


@pytest.mark.parametrize("script", list(scripts()))
def test_the_commands_work(cleave, display, script):
    lay_out_files(cleave, script)
    for words, stand_in in STAND_INS.items():
        script = script.replace(words, stand_in)
    if "--from cuts" in script:  # an exercise that has only been copied out
        script = script.replace("cleave check mine.toml", f"(set +o pipefail; {REFUSED})")
    path = f"{Path(__file__).parent}:{cleave.environment['PATH']}"
    two_devices = {"POCL_DEVICES": "pthread pthread"} if "--race" in script else {}
    environment = cleave.with_env(PATH=path, CLEAVE_BUILD=str(BUILD), **display, **two_devices).environment
    result = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script],
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=DEADLINE_S,
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_option_that_a_page_names_exists(cleave, page):
    commands = re.findall(r"^  (\w+) ", cleave.run("--help").stdout.lower().partition("commands:")[2], re.M)
    known = set(re.findall(r"--[\w-]+", "".join(cleave.run(name, "--help").stdout for name in commands)))
    spans = re.findall(r"`((?:cleave |--)[^`\n]*)`", page.read_text())
    assert {option for span in spans for option in re.findall(r"--[a-z][\w-]*", span)} - {
        "--version"
    } <= known
