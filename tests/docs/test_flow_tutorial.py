"""Follows the second part of the tutorial."""

from pathlib import Path

import cv2
import numpy as np
from docs.test_manual import blocks_of
from library.test_algorithms import scene
from support.pictures import save
from support.program import ROOT

PAGE = ROOT / "docs/tutorial-flow.md"


def test_the_pyramid_finds_a_motion_that_one_level_misses(cleave):
    start, solver, pyramid = blocks_of(PAGE, "c")
    cv2.imwrite("photo.jpg", scene(500, 200))
    for command in blocks_of(PAGE, "sh")[0].splitlines():
        cleave.run(*command.split()[1:])

    def error(top, second, shift):
        Path("motion.cl").write_text(top + solver)
        found = cleave.render("motion.cl", "-i", "photo.jpg", "-i", second)
        return np.median(np.linalg.norm(found - [shift, 0], axis=2))

    assert error(start, "near.png", 1) < 0.1
    assert error(start, "far.png", 10) > 2
    assert error(pyramid, "far.png", 10) < 0.1

    Path("moving.toml").write_text(blocks_of(PAGE, "toml")[0])
    frames = [cv2.imread(name, cv2.IMREAD_GRAYSCALE) / np.float32(255) for name in ("photo.jpg", "far.png")]
    found = cleave.render("moving.toml", "-i", save("film.npy", np.stack(frames)), "--axes", "TYX")
    assert np.allclose(np.median(found, axis=(1, 2)), [[0, 0], [10, 0]], atol=0.1)
