"""The pictures in a teacher's lesson are checked, and are copied with it."""

import os
from pathlib import Path

import numpy as np
import pytest
from support.pictures import noise_bytes, save

CHAIN = 'format = 1\nsample = [8, 2]\n[lesson]\ntext = "text/own.md"\n[[stage]]\nuse = "copy"\n'
CHECK = ["check", "course/own.toml", "--size", "8x2"]


def write_lesson(address):
    Path("course/text").mkdir(parents=True)
    Path("course/own.toml").write_text(CHAIN)
    Path("course/text/own.md").write_text(f"# Own\n\n![a tree]({address})\n")


@pytest.mark.parametrize("name", ["a tree.png", "tree.jpg", "tree.tif", "tree.npy"])
def test_a_picture_is_found_beside_the_text(cleave, name):
    write_lesson(name.replace(" ", "%20"))
    save(f"course/text/{name}", noise_bytes(4, 6, 3))
    assert cleave.json(*CHECK)["ok"]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("lost.png", "course/text/lost.png: No such file"),
        ("", "names no file"),
        ("https://example.invalid/tree.png", "cleave fetches nothing"),
        ("../../../tree.png", "outside the project"),
        ("link.png", "outside the project"),
        ("own.md", "not a still picture"),
        ("pipe.png", "it is not a file"),
        ("wide.png", "at most 4096x4096"),
        ("heavy.png", "at most 16 MiB"),
    ],
)
def test_check_says_why_a_picture_cannot_be_shown(cleave, address, cause):
    write_lesson(address)
    Path("course/text/link.png").symlink_to(__file__)
    os.mkfifo("course/text/pipe.png")
    save("course/text/wide.png", np.zeros((1, 4097), np.uint8))
    Path("course/text/heavy.png").touch()
    os.truncate("course/text/heavy.png", 2**24 + 1)
    error = cleave.error(*CHECK)
    assert "course/text/own.md: " in error and cause in error


def test_a_copy_of_a_lesson_has_its_pictures(cleave):
    write_lesson("../tree.png")
    save("course/tree.png", noise_bytes(700, 700, 3))
    Path("ours").mkdir()
    Path("ours/tree.png").write_text("mine")
    assert "needs its own ours/tree.png" in cleave.error(
        "new", "ours/new.toml", "--lesson", "course/own.toml"
    )
    assert os.listdir("ours") == ["tree.png"]

    Path("ours/tree.png").unlink()
    cleave.run("new", "ours/new.toml", "--lesson", "course/own.toml")
    for name in ["tree.png", "text/own.md"]:
        assert Path("ours", name).read_bytes() == Path("course", name).read_bytes()
    assert cleave.json("check", "ours/new.toml", "--size", "8x2")["ok"]


def test_a_lesson_that_reaches_outside_its_folder_is_not_copied(cleave):
    write_lesson("../../tree.png")
    save("tree.png", noise_bytes(4, 6, 3))
    assert "outside its folder" in cleave.error("new", "new.toml", "--lesson", "course/own.toml")
