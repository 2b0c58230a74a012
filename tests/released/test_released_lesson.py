"""A lesson of a user's own still shows, races, hands out its exercise and marks it."""

from pathlib import Path

import numpy as np
from release import result
from support import layout

LESSON = "lesson/lesson.toml"


def marks_of(submission):
    return {
        "ok": submission["ok"],
        "faults": len(submission["faults"]),
        "launches": (submission["launches"], submission["answer_launches"]),
        "pictures": [(each["stage"], each["set"], each["ok"]) for each in submission["results"]],
    }


def test_answers_get_the_same_marks(cleave):
    report = cleave.json(
        "check", LESSON, "--each", "lesson/handed-in", "--size", "20x8", "--no-trial", status=1
    )
    marks = {submission["file"]: marks_of(submission) for submission in report["submissions"]}
    assert marks == {file: marks_of(submission) for file, submission in result("marks.json").items()}


def test_a_learner_gets_the_starter_and_is_marked_against_the_lesson(cleave):
    cleave.run("new", "try.toml", "--from", LESSON)
    assert Path("try.cl").read_text() == Path("lesson/starter.cl").read_text()
    report = cleave.json("check", "try.toml", "--size", "20x8", "--no-trial", status=1)
    assert report["answer_launches"] == 2


def test_the_race_has_every_variant_and_the_note(cleave):
    report = cleave.json("race", LESSON, "--no-trial")
    assert (report["size"], report["note"]) == ([24, 12], "A CPU has no warps to show.")
    assert [(each["variant"], each["runs_on"], each["agrees"]) for each in report["results"]] == [
        ("device", "device", True),
        ("round-trip", "device", True),
        ("host", "host", True),
    ]


def test_the_text_shows_to_its_end(open_window):
    window = open_window(LESSON, "--paused", "--no-trial")

    def page():
        return window.pixels()[60:, : layout.LESSON_WIDTH]

    window.wait(lambda: (page()[:100] == layout.YELLOW).all(axis=-1).any(), "the title")
    window.let_draw(2)
    before = page()
    text = Path("lesson/lesson.md")
    text.write_text(text.read_text().replace("The end.", "Other words."))
    window.wait(lambda: not np.array_equal(page(), before), "the last line to change")
