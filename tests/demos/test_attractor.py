"""No particle is lost on its way into the picture, and they land where the map sends them."""

import numpy as np
import pytest
from demos.rig import demo

both_shapes = pytest.mark.parametrize("shape", ["cpu", "gpu"])


def layers(cleave, shape="cpu", size="160x90", frames=1, **values):
    """The density, which is 1 for particles spread evenly, and the density times the hue."""
    settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    options = ["--stage", "density", "--shape", shape, "--size", size, "--frames", frames]
    return np.split(cleave.render(*demo("attractor"), *options, *settings).astype(float), 2)


@pytest.mark.slow_except(shape="cpu", size="33x7")
@both_shapes
@pytest.mark.parametrize(("size", "count"), [("640x360", 3_000_017), ("33x7", 100_003)])
def test_every_particle_is_counted_once(cleave, shape, size, count):
    """Among millions, some threads meet at a pixel, and only an atomic addition counts both."""
    density, _ = layers(cleave, shape, size, count=count)
    counts = density * count / density.size
    assert np.abs(counts - counts.round()).max() < 0.01
    assert counts.round().sum() == count


@pytest.mark.slow
@both_shapes
def test_the_picture_keeps_its_particles_while_the_shape_is_bent(cleave, shape):
    density, _ = layers(cleave, shape, frames=200, count=5000, speed=10, button=1, motion="0.3,-0.2")
    assert density.mean() == pytest.approx(1, abs=1e-5)


@pytest.mark.slow
@both_shapes
def test_the_density_is_that_of_the_map_in_double_precision(cleave, shape):
    (a, b, c, d), (e, f), hops, count = (1.5, -1.9, 2.2, 1.7), (1.3, -0.8), 8, 1_000_000
    values = {
        "frequencies": f"{a},{b},{c},{d}",
        "cosines": f"{e},{f}",
        "roam": 0,
        "hops": hops,
        "count": count,
    }
    density, _ = layers(cleave, shape, "48x32", **values)

    reach = 1 + np.abs([[e], [f]])
    x, y = reach * np.random.default_rng(1).uniform(-1, 1, (2, count))
    for _ in range(hops):
        x, y = np.sin(a * y) + e * np.cos(b * x), np.sin(c * x) + f * np.cos(d * y)
    across, down = 0.94 * np.array([x, y]) / reach
    expected = np.histogram2d(down, across, density.shape, [[-1, 1], [-1, 1]])[0] / count
    misplaced = np.abs(density / density.size - expected).sum() / 2
    assert misplaced < 0.025  # most of that is chance


@pytest.mark.slow
def test_dragging_bends_the_shape(cleave):
    alone, hovering, dragged = (
        layers(cleave, frames=30, count=20_000, motion="0.5,0", button=button)[0] for button in (0, 0, 1)
    )
    assert np.array_equal(alone, hovering)
    assert np.abs(dragged - alone).mean() > 0.3
