"""The mandelbrot demo: known points, the set's area, and deep views against double precision."""

import re

import numpy as np
import pytest
from demos.rig import demo
from support.program import ROOT

pytestmark = pytest.mark.parametrize("shape", ["cpu", "gpu"])

FOLDER = ROOT / "assets" / "demos" / "mandelbrot"
AREA = 1.50659  # found by counting pixels; no formula is known
FAR = 2.0**15  # the |z|² at which a point has escaped
PLACES = ["seahorses", "stars", "elephants", "needle", "curls", "lightning"]


def render(cleave, shape, stage, size, values):
    settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    return cleave.render(*demo("mandelbrot"), "--shape", shape, "--stage", stage, "--size", size, *settings)


def still(cleave, shape, centre, span, size, **values):
    view = {"place": "still", "centre": f"{centre.real},{centre.imag}", "span": span}
    return render(cleave, shape, "escape", size, view | values)


def places(width, height):
    """Each pixel's u: 0 in the middle, and i/2 at the top."""
    y, x = np.mgrid[:height, :width] + 0.5
    return (x - width / 2 + 1j * (height / 2 - y)) / height


def escape_times(z, c, iterations):
    """The textbook loop in double precision, with -1 for what stays."""
    z, c = (np.array(part, complex) for part in np.broadcast_arrays(z, c))
    times = np.full(z.shape, -1.0)
    for count in range(1, iterations + 1):
        z = np.where(times < 0, z * z + c, 0)
        gone = abs(z) ** 2 > FAR
        times[gone] = count - np.log2(np.log(abs(z[gone]) ** 2) / np.log(FAR))
    return times


def errors_in_pixels(actual, expected):
    """How far the picture would have to move to explain each error. Only smooth parts can tell."""
    steepness = np.hypot(*np.gradient(expected))
    smooth = (expected > 0) & (steepness < 2)
    assert smooth.mean() > 0.2
    return abs(actual - expected)[smooth] / steepness[smooth]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("c", "inside"),
    [
        (-2, True),  # the tip: 0, -2, 2, 2, …
        (1j, True),  # 0, i, -1 + i, -i, -1 + i, …
        (0.25, True),  # the cusp
        (-0.1226 + 0.7449j, True),  # the middles of a bulb and of an island, both of period 3
        (-1.7549, True),
        (0.251, False),
        (-2.001, False),
        (1.001j, False),
    ],
)
def test_known_points(cleave, shape, c, inside):
    time = still(cleave, shape, complex(c), 1, "1x1", iterations=3000, shortcuts="off")
    assert (time.item() == -1) == inside


@pytest.mark.slow
def test_the_neck_gives_pi(cleave, shape):
    """Boll's observation: -3/4 + εi takes π/ε iterations to escape."""
    time = still(cleave, shape, -0.75 + 0.001j, 1e-6, "1x1", iterations=4000)
    assert time.item() * 0.001 == pytest.approx(np.pi, abs=0.006)


@pytest.mark.slow
def test_area(cleave, shape):
    times = still(cleave, shape, -0.75 + 0.003j, 2.6, "601x601", iterations=20000)
    assert (times == -1).mean() * 2.6**2 == pytest.approx(AREA, abs=0.003)


@pytest.mark.slow
def test_the_bulb_test_changes_nothing(cleave, shape):
    with_it, without = (still(cleave, shape, -0.65 + 0j, 2.6, "203x151", shortcuts=s) for s in ("on", "off"))
    assert ((with_it == -1) != (without == -1)).sum() <= 10  # of 30,653, all on the edge


@pytest.mark.slow
def test_smooth_times_of_the_whole_set(cleave, shape):
    expected = escape_times(0, -0.5 + 0.25j + 2.5 * places(131, 75), 300)
    times = still(cleave, shape, -0.5 + 0.25j, 2.5, "131x75")
    assert np.percentile(errors_in_pixels(times, expected), 99) < 0.02


def goal_of(place):
    """The place's c, from the table that the kernel ships with."""
    (line,) = (
        line
        for line in (FOLDER / "mandelbrot_series.cl").read_text().splitlines()
        if line.endswith(f"// {place}")
    )
    x, x_rest, y, y_rest = (float(np.float32(word)) for word in re.findall(r"(-?[\d.]+(?:e-?\d+)?)f", line))
    return complex(x + x_rest, y + y_rest)


def deepest(cleave, shape, place, depth, **values):
    """The errors at the far end of a trip."""
    values = {"place": place, "depth": depth, "phase": 0.75, "seconds": 600, "iterations": 600} | values
    _, slope, shared = render(cleave, shape, "series", "128x72", values).reshape(-1).view(np.complex64)[:3]
    assert abs(slope) == pytest.approx(2.6 * 10.0**-depth, rel=1e-3)
    middle = goal_of(place) + (-0.65 - goal_of(place)) * 100.0**-depth
    expected = escape_times(0, middle + complex(slope) * places(128, 72), int(shared.real) + 600)
    assert np.ptp(expected[expected > 0]) > 10, "the zoom has left the edge of the set"
    return errors_in_pixels(render(cleave, shape, "escape", "128x72", values), expected)


@pytest.mark.slow_except(shape="cpu", place="seahorses")
@pytest.mark.parametrize(("place", "depth"), [("needle", 5), *((place, 10) for place in PLACES)])
def test_deep_views_match_double_precision(cleave, shape, place, depth):
    assert np.percentile(deepest(cleave, shape, place, depth), 95) < 0.02


@pytest.mark.slow
def test_plain_floats_would_not(cleave, shape):
    assert np.median(deepest(cleave, shape, "seahorses", 7, shortcuts="off")) > 1


@pytest.mark.slow
def test_a_button_shows_a_julia_set(cleave, shape):
    values = {"series.button": 1, "pointer": "0.45,0.4"}
    expected = escape_times(2.4 * places(128, 72), -0.79 + 0.22j, 300)
    times = render(cleave, shape, "escape", "128x72", values)
    assert np.percentile(errors_in_pixels(times, expected), 95) < 0.02


@pytest.mark.slow
def test_trips_follow_one_another(cleave, shape):
    arguments = ("--shape", shape, "--stage", "clock", "--set", "seconds=8", "--set", "phase=0.5")
    clock = cleave.render(*demo("mandelbrot"), *arguments, "--fps", 1, "--start", 14)
    assert clock.reshape(-1) == pytest.approx([0.25 + 1 / 480, 2], abs=1e-4)
