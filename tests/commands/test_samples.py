"""Real data, from file to picture."""

import numpy as np
import pytest
from support import oracles
from support.pictures import assert_close, load


@pytest.mark.slow
@pytest.mark.parametrize("name", ["grids/topobathy.topo.npy", "photos/chelsea.png"])
def test_field_stage_by_stage(cleave, sample, name):
    source = load(sample(name))
    grid = source if source.ndim == 2 else oracles.luminance(source)
    command = ["field", "-i", sample(name), "--size", "701x533"]

    values = cleave.render(*command, "--stage", "cubic")
    expected = oracles.bicubic(grid, 701, 533)
    assert_close(oracles.interior(values, grid), oracles.interior(expected, grid), 1e-4 * np.ptp(grid))

    colours = cleave.render(*command, "--stage", "colormap")
    oracles.assert_coloured(colours, values, grid.min(), grid.max())
    for variant in ("split", "fused"):
        picture = cleave.render(*command, "--variant", variant)
        assert_close(picture, oracles.box_mean(colours, 1), 2 * oracles.LEVEL)


def test_image_leaves_a_photograph_unchanged(cleave, sample):
    photograph = sample("photos/chelsea.png")
    assert_close(cleave.render("image", "-i", photograph, to="out.png")[..., :3], load(photograph))


def test_a_jpeg_reads_as_pillow_reads_it(cleave, sample):
    photograph = sample("photos/rocket.jpg")
    picture = cleave.render("image", "-i", photograph, to="out.png")[..., :3]
    # Decoders may round and upsample chroma differently.
    assert np.abs(picture.astype(int) - load(photograph)).mean() < 1
