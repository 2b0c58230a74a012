"""Files and results that could pass for something else."""

from pathlib import Path

import numpy as np
import pytest
from support.pictures import assert_close, save


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n", "ESRI"),
        ("P2\n2 1\n255\n7 9\n", "PGM"),
    ],
)
def test_text_that_is_no_table(cleave, text, named):
    Path("grid.txt").write_text(text)
    assert named in cleave.error("render", "image", "-i", "grid.txt", "-o", "out.npy")


def test_years_with_months_are_dates(cleave):
    Path("table.csv").write_text("period,a,b\n202001,5,2\n202002,3,8\n202012,1,6\n202101,7,4\n")
    assert_close(cleave.render("image", "-i", "table.csv"), np.array([[5, 2], [3, 8], [1, 6], [7, 4]]))


@pytest.mark.parametrize("shape", [(6, 4), (2, 4, 3)])
def test_a_grid_that_a_picture_cannot_hold(cleave, shape):
    command = ["render", "image", "-i", save("grid.npy", np.arange(1000.0, 1024).reshape(shape)), "-o"]
    for output in ("out.png", "out.mp4"):
        assert "clamped" in cleave.run(*command, output).stderr
    assert not cleave.run(*command, "out.npy").stderr
