"""Right answers pass. Each starter and each wrong answer fails, and for the right reason."""

import re
from pathlib import Path

import pytest
from lessons.answers import ANSWERS, PIXELS
from lessons.rig import NAMES, PUZZLES, chain_of, edit, hand_in, reasons

SMALL = ["--size", "33x7"]  # one of the marked sizes, so the driver has built the model's kernels
ODD = ["--size", "99x35"]  # several work-groups each way, with the last of them partly outside
EXERCISES = PUZZLES + NAMES

# What each starter has still to do.
STARTERS = {
    "ids": {PIXELS},
    "pairs": {PIXELS},
    "guard": {"out_of_bounds"},
    "grid": {PIXELS},
    "broadcast": {PIXELS},
    "neighbours": {PIXELS},
    "groups": {PIXELS},
    "barrier": {"accesses"},
    "loop": {"items", "coalescing"},
    "three": {"launches", "stage"},
    "cuts": {"launches", "stage"},
    "borders": {"launches", "stage"},
    "divergence": {"lanes"},
    "unrolling": {"pixels of taps=1"},
    "order": {"pixels of planes"},
    "transpose": {"coalescing"},
    "separable": {"launches", "stage", "accesses"},
    "transfers": {"launches", "accesses"},
    "speedup": {"launches", "stage", "accesses"},
    "reduction": {"items", "coalescing"},
    "scan": {"items", "coalescing"},
    "atomics": {"race"},
    "stencil": {"accesses"},
}


@pytest.mark.slow_except(name="cuts")
@pytest.mark.parametrize("name", EXERCISES)
def test_the_model_answer_passes(cleave, name):
    mark = cleave.json("check", hand_in(name))
    assert (mark["ok"], mark["lesson"], mark["warnings"]) == (True, name, [])
    assert mark["launches"] == mark["answer_launches"]
    assert mark["ms"] > 0 and mark["answer_ms"] > 0
    exercise = chain_of(name)["exercise"]
    plain = [r["size"] for r in mark["results"] if not r["stage"] and not r["set"]]
    is_row = chain_of(name).get("input") == "series"
    assert plain == [[w, 1 if is_row else h] for w, h in [(640, 360), (517, 301), (33, 7), (1, 1)]]
    assert not {"needs", "avoids"} & set(exercise) and not mark["not_checked"]
    assert [r["stage"] for r in mark["results"] if r["stage"]] == exercise.get("checkpoints", [])
    assert {r["set"] for r in mark["results"] if r["set"]} == set(exercise.get("sets", []))


@pytest.mark.slow_except(name="cuts")
@pytest.mark.parametrize("name", EXERCISES)
def test_the_starter_fails(cleave, name):
    assert "cleave check mine.toml" in cleave.run("new", "mine.toml", "--from", name).stderr
    mark = cleave.json("check", "mine.toml", *SMALL, status=1)
    assert (reasons(mark), mark["warnings"]) == (STARTERS[name], [])


@pytest.mark.slow_except(name={"cuts", "transpose"})
@pytest.mark.parametrize("name", EXERCISES)
def test_wrong_answers_fail_for_their_reason_and_other_styles_pass(cleave, name):
    answers = ANSWERS[name]
    failing = [answer for answer in answers.values() if answer.reason]
    assert len(failing) >= 3 and len(answers) - len(failing) >= 2
    for title, answer in answers.items():
        hand_in(name, f"class/{title}", answer.kernel, answer.chain, answer.base)

    marks = cleave.json("check", name, "--each", "class", *ODD, status=1)["submissions"]
    assert sorted(Path(mark["file"]).stem for mark in marks) == sorted(answers)
    for mark in marks:
        if reason := answers[Path(mark["file"]).stem].reason:
            assert not mark["ok"] and reason in reasons(mark), (mark["file"], mark.get("error"))
        else:
            assert mark["ok"] and not mark["warnings"] + mark["not_checked"], (
                mark["file"],
                mark.get("error"),
            )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("cuts", ('fuse = [["relief", "copper"]]', ""), "it takes 3 launches, and should take 2"),
        (
            "three",
            (':average"', ':average"\n[[stage]]\nuse = "copy"'),
            "it takes 4 launches, and should take 3",
        ),
        ("separable", ('radius" }', 'radius" }\n[[stage]]\nuse = "copy"'), "it takes 3 launches, and should"),
    ],
)
def test_right_pixels_from_the_wrong_launches_fail(cleave, name, change, fault):
    mark = cleave.json("check", hand_in(name, chain=[change]), *SMALL, status=1)
    assert all(result["ok"] for result in mark["results"])
    assert mark["error"].startswith(fault)


@pytest.mark.slow
def test_the_first_wrong_pixel_comes_with_both_values(cleave):
    spoil = "if (x >= 5 && y >= 3) out[y * width + x].y = x + y;"  # the first is not the worst
    answer = hand_in("loop", kernel=[("from];", f"from];\n{spoil}")])
    right = cleave.render(hand_in("loop", "right"), *SMALL)[3, 5, 1]

    pixel = cleave.json("check", answer, *SMALL, status=1)["results"][0]["pixel"]
    assert pixel == {"x": 5, "y": 3, "channel": 1, "actual": 8, "expected": pytest.approx(right)}
    said = cleave.run("check", answer, *SMALL, status=1).stdout
    values = re.search(
        r"first wrong pixel is \(5, 3\) .* 33x7: channel 1 is (\S+), and should be (\S+)", said
    )
    assert [float(value) for value in values.groups()] == pytest.approx([8, right], rel=1e-3)
    assert "a frame" not in said


@pytest.mark.slow
def test_an_answer_that_is_right_only_at_round_sizes_fails(cleave):
    answer = hand_in("transpose", kernel=[("y + i < h && x + j < w", "x + i < w && y + j < h")])
    assert cleave.json("check", answer, "--size", "64x32")["ok"]
    assert "out_of_bounds" in reasons(cleave.json("check", answer, status=1))


@pytest.mark.slow
def test_an_answer_that_takes_hours_is_stopped_and_told_why(cleave):
    cleave.run("new", "mine.toml", "--from", "loop")
    edit("mine.toml", ("work_size = [1, 1]", ""))  # so every work-item runs both loops
    mark = cleave.json("check", "mine.toml", "--size", "1920x1080", status=1)
    assert "was still running" in mark["error"] and "accesses" in reasons(mark)


@pytest.mark.slow
def test_words_count_in_code_alone_and_in_either_spelling(cleave):
    cleave.run("new", "own.toml", "--lesson", "transpose")
    edit("own.toml", ("launches = 1", 'launches = 1\nneeds = ["local"]\navoids = ["for"]'))
    own = [('"transpose"', '"own.toml"')]
    spelt = hand_in("transpose", kernel=[("local float", "// No for.\n__local float")], chain=own)
    said = cleave.run("check", spelt, *SMALL).stdout
    assert "a frame (model answer:" in said and said.endswith("passes the exercise of 'own'.\n")
    looped = hand_in("transpose", kernel=[("barrier(", "for (; false;) {}\nbarrier(")], chain=own)
    assert "remove the `for` at mine.cl:15" in cleave.json("check", looped, *SMALL, status=1)["faults"]


def test_a_buffer_of_the_wrong_size_is_named(cleave):
    answer = hand_in("order", chain=[("3 * input_height", "4 * input_height"), ("/ 3", "/ 4")])
    error = cleave.json("check", answer, *SMALL, status=1)["error"]
    assert error == "the picture of 'planes' is 33x28 in one channel, and should be 33x21 in one channel"


def test_a_stage_with_two_pictures_is_told_to_name_them(cleave):
    answer = hand_in("speedup", chain=[('inputs = ["across", "input"]', "")])
    assert "list its pictures in `inputs`" in cleave.error("check", answer, *SMALL)


def test_an_answer_cannot_choose_its_own_test(cleave):
    assert "takes no -i, --set" in cleave.error("check", hand_in("unrolling"), "--set", "taps=8", status=2)


def test_copying_out_overwrites_nothing(cleave):
    Path("mine.cl").write_text("my work")
    assert "mine.cl exists already" in cleave.error("new", "mine.toml", "--from", "cuts")
    assert Path("mine.cl").read_text() == "my work" and not Path("mine.toml").exists()
    assert "name it other.toml" in cleave.error("new", "other.cl", "--from", "cuts")


def test_a_folder_is_marked_whatever_is_in_it(cleave):
    hand_in("loop", "class/ada")
    hand_in("loop", "class/build", kernel=[("from];", "from]")])
    hand_in("loop", "class/crash", kernel=[("out[y * width + x]", "out[y * width + x + 1]")])
    hand_in("loop", "class/lost")
    Path("class/lost.cl").unlink()
    hand_in("divergence", "class/other")
    hand_in("loop", "class/pixels", kernel=[("min(", "max(")])
    cleave.run("new", "class/starter.toml", "--from", "loop")
    edit(hand_in("loop", "class/toml"), ("[[stage]]", "[[stage]"))
    hand_in("loop", "class/zoe/mine")
    expected = {
        "class/ada.toml": None,
        "class/build.toml": "class/build.cl:8",
        "class/crash.toml": "class/crash.cl:8: error: out of bounds",
        "class/lost.toml": "class/lost.cl",
        "class/other.toml": "it answers 'divergence', and not 'loop'",
        "class/pixels.toml": "the first wrong pixel is (0, 0)",
        "class/starter.toml": "work-items for each pixel, and should launch 1 or more",
        "class/toml.toml": "class/toml.toml:5",
        "class/zoe/mine.toml": None,
    }

    report = cleave.json("check", "loop", "--each", "class", *SMALL, status=1)
    assert (report["lesson"], report["ok"], report["passed"]) == ("loop", False, 2)
    assert [mark["file"] for mark in report["submissions"]] == list(expected)
    lines = cleave.run("check", "loop", "--each", "class", *SMALL, status=1).stdout.splitlines()
    assert lines.pop() == "2 of 9 pass."
    for mark, line, reason in zip(report["submissions"], lines, expected.values(), strict=True):
        assert line.startswith(f"{'FAIL' if reason else 'pass'}  {mark['file']}: ")
        assert mark["ok"] == (reason is None)
        assert mark["ok"] or (reason in mark["error"] and reason in line)
    assert cleave.json("check", "loop", "--each", "class/zoe", *SMALL)["ok"]


def test_a_folder_needs_a_lesson_and_some_answers(cleave):
    Path("empty").mkdir()
    assert "holds no .toml" in cleave.error("check", "loop", "--each", "empty")
    assert "has no [exercise]" in cleave.error("check", "field", "--each", hand_in("loop"))
