"""Each model answer passes. Each starter and a typical wrong answer fail, and for the right reason."""

import re
from pathlib import Path

import pytest
from lessons.rig import NAMES, chain_of, edit, hand_in

SMALL = ["--size", "33x7"]  # one of the marked sizes, so the driver has built the model's kernels
LACKS = "it should use a stage named '{}'"

# What each starter has still to do. A first wrong pixel is "pixels of" its stage or setting.
STARTERS = {
    "loop": ["remove the `for` at mine.cl:7"],
    "three": ["it takes 1 launch, and should take 3", *map(LACKS.format, ["interpolate", "colour"])],
    "cuts": ["it takes 1 launch, and should take 2", LACKS.format("ripple")],
    "borders": ["it takes 1 launch, and should take 2", LACKS.format("pad")],
    "divergence": ["it should use `select`", "remove the `if` at mine.cl:10"],
    "unrolling": ["pixels of taps=1"],
    "order": ["pixels of planes"],
    "transpose": ["it should use `local`", "it should use `barrier`"],
    "separable": ["it takes 1 launch, and should take 2", LACKS.format("across")],
    "transfers": ["it takes 16 launches, and should take 1"],
    "speedup": ["it takes 1 launch, and should take 3 to 4", *map(LACKS.format, ["bright", "across"])],
}

# Changes to the model answer's kernels and to its chain, and what they earn.
MISTAKES = {
    "loop": ([], [(':mirror"', ':mirror"\nwork_size = [1, 1]')], ["pixels of the picture"]),
    "three": ([("min(x + 1, width - 1)", "max(x - 1, 0)")], [], ["pixels of the picture"]),
    "cuts": ([], [('"relief", "copper"', '"ripple", "relief"')], ["there should be a cut after 'ripple'"]),
    "borders": ([("d <= 2 * radius", "d < 2 * radius")], [], ["pixels of the picture"]),
    "divergence": ([("f, 4.0f * v, v", "4.0f * v, f, v")], [], ["pixels of the picture"]),
    "unrolling": ([("for (; i < taps; ++i)", "if (i < taps)")], [], ["pixels of taps=6"]),
    "order": ([("in[2 * plane + p]", "in[3 * p + 2]")], [], ["pixels of the picture"]),
    "transpose": ([("= tile[i][j]", "= tile[j][i]")], [], ["pixels of the picture"]),
    "separable": ([("tent(dx, radius)", "tent(dx, 4)")], [], ["pixels of radius=0"]),
    "transfers": ([("i < steps", "i < 16")], [], ["pixels of steps=1"]),
    "speedup": ([], [('"across", "input"', '"across", "bright"')], ["pixels of the picture"]),
}


def reasons(mark):
    wrong = [result for result in mark["results"] if not result["ok"]]
    assert mark["results"], mark["error"]
    return mark["faults"] + [f"pixels of {r['stage'] or r['set'] or 'the picture'}" for r in wrong[:1]]


@pytest.mark.slow_except(name="cuts")
@pytest.mark.parametrize("name", NAMES)
def test_the_model_answer_passes(cleave, name):
    mark = cleave.json("check", hand_in(name))
    assert (mark["ok"], mark["lesson"], mark["warnings"]) == (True, name, [])
    assert mark["launches"] == mark["answer_launches"]
    assert mark["ms"] > 0 and mark["answer_ms"] > 0
    exercise = chain_of(name)["exercise"]
    plain = [r["size"] for r in mark["results"] if not r["stage"] and not r["set"]]
    assert plain == [[640, 360], [517, 301], [33, 7], [1, 1]]
    assert [r["stage"] for r in mark["results"] if r["stage"]] == exercise.get("checkpoints", [])
    assert {r["set"] for r in mark["results"] if r["set"]} == set(exercise.get("sets", []))


@pytest.mark.slow_except(name="cuts")
@pytest.mark.parametrize("name", NAMES)
def test_the_starter_fails(cleave, name):
    assert "cleave check mine.toml" in cleave.run("new", "mine.toml", "--from", name).stderr
    mark = cleave.json("check", "mine.toml", *SMALL, status=1)
    assert (reasons(mark), mark["warnings"]) == (STARTERS[name], [])


@pytest.mark.slow_except(name="cuts")
@pytest.mark.parametrize("name", NAMES)
def test_a_typical_wrong_answer_fails(cleave, name):
    kernel, chain, expected = MISTAKES[name]
    answer = hand_in(name, kernel=kernel, chain=chain)
    assert reasons(cleave.json("check", answer, *SMALL, status=1)) == expected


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
    mark = cleave.json("check", answer, status=1)
    assert [(result["size"], result["ok"]) for result in mark["results"]] == [([640, 360], True)]
    assert "'turn' crashed when it was tried at 301x517" in mark["error"]


@pytest.mark.slow
def test_an_answer_that_takes_hours_is_stopped_and_told_why(cleave):
    cleave.run("new", "mine.toml", "--from", "loop")
    edit("mine.toml", ("work_size = [1, 1]", ""))  # so every work-item runs both loops
    mark = cleave.json("check", "mine.toml", "--size", "1920x1080", status=1)
    assert "was still running" in mark["error"] and mark["faults"] == STARTERS["loop"]


@pytest.mark.slow
def test_words_count_in_code_alone_and_in_either_spelling(cleave):
    commented = hand_in("loop", kernel=[("kernel void", "// No for, no while.\nkernel void")])
    said = cleave.run("check", commented, *SMALL).stdout
    assert "a frame (model answer:" in said and said.endswith("passes the exercise of 'loop'.\n")
    cleave.run("check", hand_in("transpose", kernel=[("local float", "__local float")]), *SMALL)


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
        "class/crash.toml": "'mirror' crashed",
        "class/lost.toml": "class/lost.cl",
        "class/other.toml": "it answers 'divergence', and not 'loop'",
        "class/pixels.toml": "the first wrong pixel is (0, 0)",
        "class/starter.toml": "remove the `for` at class/starter.cl:7",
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
