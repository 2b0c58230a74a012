"""A teacher's lesson is only files, and a mistake in them is named as the teacher's."""

from pathlib import Path

import numpy as np
import pytest
from lessons.rig import edit

SMALL = ["--size", "33x7"]
FILES = {
    "dim.toml": """format = 1
sample = [64, 36]
[lesson]
text = "dim.md"
on_cpu = "A CPU cannot show this."
[exercise]
starter = "start.toml"
answer = "model.toml"
launches = 1
checkpoints = ["dim"]
sets = ["gain=0.9"]
avoids = ["for"]
[[stage]]
use = "kernels/dim.cl"
[[stage]]
name = "again"
use = "kernels/dim.cl"
[[variant]]
name = "apart"
[[variant]]
name = "together"
fuse = [["dim", "again"]]
""",
    "dim.md": "# Twice as dim\n\nOne launch or two?\n\n## Predict\n\n## Race\n",
    "kernels/dim.cl": """stage float dim(Image in, int x, int y,
    float gain  // = 0.5 [0, 1]
) {
    return gain * value_at(in, x, y);
}
""",
    "start.toml": "# It's too bright.\nformat = 1\nsample = [64, 36]\n[[stage]]\nuse = 'kernels/dim.cl:dim'\n"
    "params = { gain = 1 }\n",
    "model.toml": 'format = 1\nanswers = "dim.toml"\nsample = [64, 36]\n[[stage]]\nuse = "kernels/dim.cl"\n',
}


@pytest.fixture
def lesson(cleave):
    for name, text in FILES.items():
        Path("course", name).parent.mkdir(parents=True, exist_ok=True)
        Path("course", name).write_text(text)
    return "course/dim.toml"


def test_a_lesson_from_nothing_races_and_is_marked(cleave, lesson):
    race = cleave.json("race", lesson)
    assert [(r["launches"], r["agrees"]) for r in race["results"]] == [(2, True), (1, True)]
    assert (race["size"], race["note"]) == ([64, 36], "A CPU cannot show this.")

    Path("class").mkdir()
    cleave.run("new", "class/ada.toml", "--from", lesson)
    assert "first wrong pixel" in cleave.json("check", "class/ada.toml", *SMALL, status=1)["error"]
    edit("class/ada.toml", ("params = { gain = 1 }", ""))
    assert cleave.json("check", "class/ada.toml", *SMALL)["lesson"] == "dim"
    assert cleave.json("check", lesson, "--each", "class", *SMALL)["passed"] == 1


@pytest.mark.slow
def test_a_copied_lesson_is_its_own(cleave):
    Path("course").mkdir()
    cleave.run("new", "course/ours.toml", "--lesson", "cuts")
    assert "cleave new my-cuts.toml --from ours.toml\n" in Path("course/cuts.md").read_text()
    report = cleave.json("check", "course/ours.toml", "--variant", "split", *SMALL)
    assert report["ok"] and not report["warnings"]
    assert cleave.json("check", "course/answer.toml", *SMALL)["lesson"] == "ours"

    edit("course/ours.toml", ("launches = 2", "launches = [2, 5]"))
    cleave.run("new", "mine.toml", "--from", "course/ours.toml")
    assert "should take 2 to 5" in cleave.json("check", "mine.toml", *SMALL, status=1)["error"]
    assert "choose another name" in cleave.error("new", "answer.toml", "--lesson", "cuts")
    assert "unknown lesson 'cut'" in cleave.error("new", "other.toml", "--lesson", "cut")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("text =", "txt =", "dim.toml:4: unknown key 'txt'"),
        ('"dim.md"', '"lost.md"', "course/lost.md"),
        ("[lesson]", "[[lesson]]", "dim.toml:3: begin it with [lesson]"),
        ('answer = "model.toml"', "", "dim.toml:6: 'answer' is missing"),
        ('"start.toml"', '"start.cl"', "dim.toml:7: 'starter' takes a .toml chain"),
        ("launches = 1", "launches = [3, 2]", "dim.toml:9: 'launches' takes a whole number from 1, or"),
        ("launches = 1", 'launches = "one"', "dim.toml:9: 'launches' takes a whole number from 1, or"),
        ('["dim"]', "[1]", "dim.toml:10: 'checkpoints' takes a list of names"),
        ('name = "apart"', 'name = "apart"\nresult = "agian"', "dim.toml:20: unknown stage 'agian'"),
        ('name = "again"', 'name = "again"\nhost = "contrast"', "dim.toml:17: 'host' is for a single plain"),
    ],
)
def test_a_mistake_in_the_lesson_is_located(cleave, lesson, old, new, message):
    edit(lesson, (old, new))
    assert message in cleave.error("check", lesson, *SMALL)


@pytest.mark.slow_except(new="launches = 2")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("launches = 1", "launches = 2", "it takes 1 launch, and should take 2"),
        ('["dim"]', '["dimm"]', "a stage named 'dimm'"),
        ("gain=0.9", "gian=0.9", "no stage has a parameter 'gian'"),
        ("gain=0.9", "gain", "'sets' takes PARAM=VALUE"),
        ("gain=0.9", "gain=high", "'high'"),
        ("avoids", "needs", "it should use `for`"),
    ],
)
def test_no_learner_is_blamed_for_a_mistake_in_the_exercise(cleave, lesson, old, new, message):
    edit(lesson, (old, new))
    error = cleave.error("check", lesson, "--each", "course/start.toml", *SMALL)
    assert "course/model.toml: the model answer does not fit its [exercise]" in error and message in error


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"vignette"', '"vignete"', "unknown host function 'vignete'"),
        ('"vignette"', '"contrast"', "it needs a parameter called 'steps'"),
        ('"vignette"', '"vignette"\nsize = [8, 8]', "8x8"),
    ],
)
def test_a_host_function_refuses_what_it_cannot_do(cleave, old, new, message):
    cleave.run("new", "ours.toml", "--lesson", "loop")
    edit("ours.toml", (old, new))
    assert message in cleave.error("render", "ours.toml", "-o", "out.png")


HOST_IN_THE_MIDDLE = """format = 1
sample = [33, 7]
[[stage]]
use = "transfers.cl:one_step"
repeat = "steps"
[[stage]]
name = "first"
use = "transfers.cl:all_steps"
host = "contrast"
[[stage]]
name = "second"
use = "transfers.cl:all_steps"
host = "contrast"
[[stage]]
name = "again"
use = "transfers.cl:one_step"
repeat = "steps"
[[stage]]
use = "blend"
inputs = ["again", "first"]
[[variant]]
name = "resident"
[[variant]]
name = "round-trip"
transfers = true
"""


@pytest.mark.slow
def test_host_functions_work_between_kernels_and_loops(cleave):
    cleave.run("new", "ours.toml", "--lesson", "transfers")
    Path("mixed.toml").write_text(HOST_IN_THE_MIDDLE)
    Path("kernels.toml").write_text(HOST_IN_THE_MIDDLE.replace('host = "contrast"', ""))
    expected = cleave.render("kernels.toml")
    for variant in ["resident", "round-trip"]:
        np.testing.assert_allclose(cleave.render("mixed.toml", "--variant", variant), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("variant = nope", "unknown variant 'nope'"),
        ("variant = tiled\nkernel = tiles", "unknown kernel 'tiles'"),
        ("variant = tiled\nshow = barrier\nnth = 2", "has 1 step(s)"),
        ("variant = tiled\nwarp = 8", "has no warp 8; its last is 7"),
    ],
)
@pytest.mark.slow_except(cause="unknown variant 'nope'")
def test_a_mistake_in_a_warp_block_fails_the_check(cleave, lines, cause):
    cleave.run("new", "turn.toml", "--lesson", "transpose")
    chain = Path("turn.toml")
    chain.write_text(chain.read_text().replace("[2048, 1024]", "[64, 32]"))
    [text] = Path().glob("*.md")
    text.write_text(f"# Turn\n\n```warp\n{lines}\n```\n")
    assert cause in cleave.run("check", chain, status=1).stderr
