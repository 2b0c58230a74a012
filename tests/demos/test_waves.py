"""The ripple tank, against the speed of its waves and Young's fringes."""

import numpy as np
import pytest
from demos.rig import demo

ROWS = 200


@pytest.fixture(params=["cpu", "gpu"])
def field(cleave, request):
    """A stage's result after so many steps, with the places of its columns and rows."""

    def render(stage, steps, **values):
        values = {"rows": ROWS, "damping": 0} | values
        settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
        options = ["--shape", request.param, "--size", "1280x720", "--stage", stage, "--start", steps - 1]
        result = cleave.render(*demo("waves"), *options, *settings).astype(float)
        y, x = ((np.arange(n) + 0.5 - n / 2) / result.shape[0] for n in result.shape)
        return result, x, y

    return render


def rising_zeros(x, h):
    i = np.flatnonzero((h[:-1] < 0) & (h[1:] >= 0))
    return x[i] - h[i] * (x[i + 1] - x[i]) / (h[i + 1] - h[i])


@pytest.mark.slow
def test_crests_travel_at_the_speed_that_is_set(field):
    speed = 0.22
    steps, later = round(60 * 0.7 / speed), round(60 * 0.25 / speed)
    crests = []
    for when in (steps, steps + later):
        h, x, _ = field("heights", when, obstacle="none", speed=speed, wavelength=0.1)
        near = (x > x[0] + 0.04) & (x < x[0] + 0.45)
        crests.append(rising_zeros(x[near], h[ROWS // 2, near]))
        assert np.abs(h[:, x > x[0] + speed * when / 60 + 0.1]).max() < 1e-3  # nothing outruns them
    wavelength = np.diff(crests[0]).mean()
    assert wavelength == pytest.approx(0.1, rel=0.01)
    travelled = 2 * wavelength + ((crests[1][:3] - crests[0][:3]) % wavelength).mean()
    assert travelled * 60 / later == pytest.approx(speed, rel=0.015)


@pytest.mark.slow_except(field="cpu")
def test_two_slits_make_youngs_fringes(field):
    wavelength, spacing = 0.08, 0.3
    values = {"wavelength": wavelength, "spacing": spacing, "slit_width": 0.03, "speed": 0.26}
    amplitude, x, y = field("amplitude", 360, **values)
    behind = x - (0.76 * x[0] + 0.009)  # the barrier's far side

    measured, expected = [], []
    for column in np.flatnonzero((behind > 0.3) & (behind < 0.7)):
        screen = amplitude[:, column] ** 2
        i = 1 + np.flatnonzero((screen[1:-1] < screen[:-2]) & (screen[1:-1] < screen[2:]))
        i = i[screen[i] < 0.03 * screen.max()]
        i = np.sort(i[np.argsort(np.abs(y[i]))[:4]])
        before, here, after = screen[i - 1], screen[i], screen[i + 1]
        measured.append(np.diff(y[i] + 0.5 * (before - after) / (before - 2 * here + after) / ROWS))
        # It is dark where the paths from the slits differ by an odd number of half wavelengths.
        paths = np.hypot(behind[column], y + spacing / 2) - np.hypot(behind[column], y - spacing / 2)
        expected.append(np.diff(np.interp([-1.5, -0.5, 0.5, 1.5], paths / wavelength, y)))
    # At 16 cells a wavelength, the grid itself fans rays out by up to (2 pi / 16)^2 / 6, or 2.6%.
    assert np.mean(np.divide(measured, expected), axis=0) == pytest.approx(1, abs=0.03)


@pytest.mark.slow
def test_the_beach_takes_waves_in(field):
    """A reflection would stand against the dipper's waves, and ripple their smooth 1 / sqrt(r)."""
    values = {"obstacle": "none", "maker": "none", "button": 1, "speed": 0.26, "wavelength": 0.08}
    amplitude, x, y = field("amplitude", 400, **values)
    r = np.hypot(x, y[:, None])
    level = (amplitude * np.sqrt(r))[(r > 0.15) & (r < 0.5)]
    assert level.std() < 0.03 * level.mean()


@pytest.mark.slow
def test_waves_are_shorter_over_the_lens(field):
    h, x, _ = field("heights", 260, obstacle="lens", speed=0.26, wavelength=0.1)
    over = np.abs(x - 0.4 * x[0]) < 0.13
    assert np.diff(rising_zeros(x[over], h[ROWS // 2, over])).mean() == pytest.approx(0.07, rel=0.03)
