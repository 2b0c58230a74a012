"""`new`, `source`, `list NAME`, and the tutorial."""

import re
import shlex
from pathlib import Path

import pytest
from support.pictures import assert_close, difference, load, noise_bytes, save
from support.program import ROOT


@pytest.mark.slow_except(arguments=["my filter.cl"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["my filter.cl"],
        ["2.cl", "--from", "kernel"],
        ["kernel.CL", "--from", "buffers"],
        ["mix.cl", "--from", "generator"],
        ["a.toml"],
        ["b.toml", "--from", "field"],
    ],
    ids=" ".join,
)
def test_a_starter_passes_its_check_with_no_warning(cleave, arguments):
    assert not cleave.run("new", *arguments).stdout
    report = cleave.json("check", arguments[0], "--size", "45x31")
    assert report["ok"] and report["warnings"] == []


def test_a_copied_stage_gives_the_built_in_ones_picture(cleave):
    cleave.run("new", "mine.cl", "--from", "colormap")
    photo = ["-i", save("photo.png", noise_bytes(20, 30, 3))]
    assert_close(cleave.render("mine.cl", *photo), cleave.render("colormap", *photo))


def test_new_overwrites_nothing_and_says_what_it_cannot_do(cleave):
    Path("mine.cl").write_text("my work")
    assert "exists" in cleave.error("new", "mine.cl")
    assert Path("mine.cl").read_text() == "my work"
    assert ".cl" in cleave.error("new", "mine.txt")
    assert "did you mean 'colormap'" in cleave.error("new", "other.cl", "--from", "colourmap")
    assert not Path("other.cl").exists()


def test_source_shows_what_is_built(cleave):
    [kernel] = cleave.json("source", "gain.cl")["kernels"]
    assert f"kernel void {kernel['kernel']}(" in kernel["source"]
    assert kernel["source"] in cleave.run("source", "gain.cl").stdout
    assert cleave.run("source", "broken.cl", status=1).stderr.splitlines()[-1].startswith("broken.cl:6:")
    [plain] = [k for k in cleave.json("source", "textbook.cl:scale")["kernels"] if k["stages"]]
    assert plain["source"].split("\n", 1)[1].strip() == Path("textbook.cl").read_text().strip()


def test_list_gives_a_files_parameters(cleave):
    assert "amount = 1  (0 to 2)  What to multiply by" in cleave.run("list", "gain.cl").stdout
    [stage] = cleave.json("list", "textbook.cl:tint")["stages"]
    assert [p["type"] for p in stage["parameters"]] == ["colour", "vector", "choice"]


def test_options_may_come_before_the_command(cleave):
    report = cleave.json("--device", "cpu", "--size", "8x6", "bench", "fill", "--frames", 1)
    assert report["size"] == [8, 6] and "interop" not in report


def test_the_tutorial(cleave, display):
    """Writes each file that it shows, and runs each command. A window closes after a few frames."""
    save("photo.jpg", noise_bytes(60, 80, 3))
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    assert {language for language, _ in blocks} == {"sh", "c", "toml"}
    for language, text in blocks:
        if language != "sh":
            # The reader makes the slider with a key.
            with_slider = text.replace(") {\n    const int steps = 3;", ", int steps /* = 3 [1, 8] */) {")
            Path("poster.cl" if language == "c" else "poster.toml").write_text(with_slider)
        for line in text.splitlines() if language == "sh" else []:
            program, *arguments = shlex.split(line, comments=True)
            assert program == "cleave"
            opens_window = not arguments or "." in arguments[0]
            cleave.with_env(**display).run(*arguments, *(["--frames", 2] if opens_window else []))
    assert difference(load("poster.png")[..., :3], load("photo.jpg")) > 50
    assert len(set(load("poster.png")[..., :3].flat)) <= 9
