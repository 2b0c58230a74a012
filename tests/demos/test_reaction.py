"""The Gray-Scott demo, against a reference in double precision."""

import numpy as np
import pytest
from demos.rig import demo


@pytest.fixture(params=["cpu", "gpu"])
def dish(cleave, request):
    """U and V after so many steps."""

    def render(steps, *arguments, **values):
        settings = [
            word for name, value in ({"rows": 96} | values).items() for word in ("--set", f"{name}={value}")
        ]
        options = ["--shape", request.param, "--size", "1280x720", "--stage", "dish", "--start", steps - 1]
        eaten, v = np.split(
            cleave.render(*demo("reaction"), *options, *arguments, *settings).astype(float), 2
        )
        return 1 - eaten, v

    return render


def laplacian(a):
    p = np.pad(a, 1, mode="edge")
    sides = p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:]
    corners = p[:-2, :-2] + p[:-2, 2:] + p[2:, :-2] + p[2:, 2:]
    return (4 * sides + corners - 20 * a) / 6


def reference(u, v, feed, kill, duration):
    for _ in range(duration):
        reaction = u * v * v
        u, v = (
            u + 0.3 * laplacian(u) - reaction + feed * (1 - u),
            v + 0.15 * laplacian(v) + reaction - (feed + kill) * v,
        )
    return u, v


@pytest.mark.slow_except(dish="cpu", feed=0.03)
@pytest.mark.parametrize(("feed", "kill"), [(0.0545, 0.062), (0.03, 0.06)])
def test_the_pattern_follows_the_reference(dish, feed, kill):
    values = {"feed": feed, "kill": kill, "tide": 0, "strays": 0, "density": 1, "pace": 10}
    first, last = dish(1, **values), dish(101, **values)
    expected = reference(*first, feed, kill, 1000)
    assert np.abs(expected[1] - first[1]).max() > 0.2
    assert (
        min(expected[1][0].max(), expected[1][-1].max(), expected[1][:, 0].max()) > 0.05
    )  # it meets the rim
    assert np.abs(np.subtract(last, expected)).max() < 1e-4


@pytest.mark.slow
def test_stray_seeds_bring_an_empty_dish_to_life(dish):
    assert dish(60, density=0, strays=0)[1].max() < 1e-6
    assert (dish(60, density=0, strays=600)[1] > 0.2).mean() > 0.01


@pytest.mark.slow
def test_the_pointer_sows_and_wipes(dish):
    _, v = dish(3, density=0, strays=0, pointer="0.25,0.75", button=1)
    centre = (np.indices(v.shape) + 0.5).reshape(2, -1) @ v.ravel() / v.sum() / v.shape
    assert centre == pytest.approx([0.75, 0.25], abs=0.005)
    _, v = dish(60, density=1, tide=0, pointer="0.25,0.75", button=2)
    assert v.max() > 0.2
    assert v[68:76, 40:48].max() < 0.01
