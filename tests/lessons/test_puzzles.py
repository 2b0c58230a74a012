"""The puzzles are listed, and their tables hold what their kernels compute."""

import numpy as np
import pytest
from lessons.rig import PUZZLES, hand_in, tables_of, text_of


def arrays_in(text):
    """The stages that a text tabulates: a row of a table each, or a whole table for a grid."""
    arrays = {}
    for (corner, first, *_), *rows in tables_of(text):
        if corner == "i":
            arrays |= {name: [[int(cell) for cell in cells if cell]] for name, *cells in rows}
        elif first == "x = 0":
            arrays[corner] = [[int(cell) for cell in cells] for _, *cells in rows]
    return arrays


def test_they_are_listed_in_order_and_hide_nothing(cleave):
    listing = cleave.json("list")
    assert [puzzle["name"] for puzzle in listing["puzzles"]] == PUZZLES
    names = [
        entry["name"] for kind in ("pipelines", "stages", "lessons", "puzzles") for entry in listing[kind]
    ]
    assert len(names) == len(set(names))


@pytest.mark.slow_except(name="ids")
@pytest.mark.parametrize("name", PUZZLES)
def test_its_tables_are_what_the_example_and_the_answer_give(cleave, name):
    example, exercise = text_of(name).split("## Exercise")
    assert f"cleave new my-{name}.toml --from {name}\n" in exercise
    assert cleave.json("check", name)["ok"]
    for chain, text in [(name, example), (hand_in(name), exercise)]:
        arrays = arrays_in(text)
        assert "out" in arrays
        for stage, expected in arrays.items():
            actual = cleave.render(chain, *([] if stage == "out" else ["--stage", stage]))
            assert np.atleast_2d(actual).tolist() == expected, stage
