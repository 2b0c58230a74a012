"""Runs the commands in the README and the manual as a shell would, and checks their options and links."""

import functools
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.pictures import noise_bytes, save
from support.program import BUILD, DEADLINE_S, ROOT, Cleave, plain_environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFUSED = "cleave check mine.toml 2>&1 | grep 'does not pass the exercise'"

# The tests replace these words, because they have no camera, no GPU and little time.
STAND_INS = {
    "build/cleave ": "cleave ",
    "--camera 0 --frames 300": "--camera test --frames 3",
    "--race cpu": "--race 1",
    "16384x16384": "1024x1024",  # limits/test_tiles.py renders the full size
    "--frames 100": "--frames 5 --size 160x90",
}


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def files_shown_on(page):
    """A page shows a file by ending a paragraph with "`NAME`:", and following it with a fenced block."""
    return re.findall(r"`(\w+\.\w+)`:\n\n```\w+\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def scripts():
    """Leaves out the blocks that build the program, and the tutorials, which have tests of their own."""
    for page in PAGES:
        for number, block in enumerate(blocks_of(page, "sh")):
            if not page.stem.startswith("tutorial") and not re.search(
                r"^(\./dev|brew) ", block, re.MULTILINE
            ):
                marks = [] if page.stem == "README" else [pytest.mark.slow]
                yield pytest.param(page, block, id=f"{page.stem}-{number}", marks=marks)


def lay_out_files(page, script):
    for name, text in files_shown_on(page):
        Path(name).write_text(text)
    photo = save("photo.jpg", noise_bytes(36, 64, 3))
    save("heights.npy", np.add.outer(np.arange(9.0), np.arange(16.0)))
    Path("look.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    Path("look.toml").write_text('format = 1\n[[stage]]\nuse = "gaussian"\n')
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


@pytest.mark.parametrize(("page", "script"), list(scripts()))
def test_the_commands_work(cleave, display, page, script):
    lay_out_files(page, script)
    for words, stand_in in STAND_INS.items():
        script = script.replace(words, stand_in)
    if "--from cuts" in script:  # an exercise fails its check until someone solves it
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


@functools.cache
def options_of_the_program():
    cleave = Cleave(plain_environment())
    usage = cleave.run("--help").stdout
    commands = re.findall(r"^  (\w+) ", usage.lower().partition("commands:")[2], re.MULTILINE)
    texts = [usage, *(cleave.run(name, "--help").stdout for name in commands)]
    return set(re.findall(r"--[a-z][\w-]*", "".join(texts)))


def options_named_on(page):
    spans = re.findall(r"`((?:cleave |--)[^`\n]*)`", page.read_text())
    return set(re.findall(r"--[a-z][\w-]*", " ".join(spans)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_option_that_a_page_names_exists(page):
    assert options_named_on(page) - options_of_the_program() == set()


def test_the_page_of_commands_names_every_option():
    assert options_of_the_program() - options_named_on(ROOT / "docs/commands.md") == set()
