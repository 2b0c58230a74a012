"""The fluid demo, against exact solutions of the Navier-Stokes equations."""

import numpy as np
import pytest
from demos.rig import demo

ROWS = 144
BARE = {"layout": "empty", "discs": 0, "swirl": 0, "drag": 0, "fade": 0, "detail": 2}
# For what only the scene decides. `check` compares the shapes' pictures.
one_shape = pytest.mark.parametrize("field", ["cpu"], indirect=True)


@pytest.fixture(params=["cpu", "gpu"])
def field(cleave, request):
    """A stage's result after so many steps."""

    def render(stage, steps, *arguments, **values):
        settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
        options = ["--shape", request.param, "--size", "1280x720", "--stage", stage, "--start", steps - 1]
        return cleave.render(*demo("fluid"), *options, *arguments, *settings).astype(float)

    return render


def taylor_green(u, speed):
    """The vortices' velocity on u's faces, and their squared wavenumber."""
    rows, columns = u.shape[0], u.shape[1] - 1
    kx, ky = np.pi * round(2 * columns / rows) * rows / columns, 2 * np.pi
    x, y = np.arange(columns + 1) / rows, (np.arange(rows)[:, None] + 0.5) / rows
    return speed * np.sin(kx * x) * np.cos(ky * y), kx**2 + ky**2


@pytest.mark.slow_except(field="cpu")
def test_taylor_green_vortices_decay_at_the_exact_rate(field):
    u = field("u", 60, **BARE, vortices=0.1, viscosity=0.0005)
    assert u.shape == (ROWS, 257)
    start, k2 = taylor_green(u, 0.1)
    left = (u * start).sum() / (start**2).sum()
    assert -np.log(left) == pytest.approx(0.0005 * k2, rel=0.01)
    assert np.abs(u - left * start).max() < 0.001 * 0.1


@pytest.mark.slow
def test_without_viscosity_fast_vortices_keep_their_speed_and_their_dye(field):
    values = BARE | {"vortices": 0.5, "rows": 64, "detail": 4}
    u = field("u", 60, **values)
    start, _ = taylor_green(u, 0.5)
    assert (u * start).sum() / (start**2).sum() == pytest.approx(1, abs=0.01)
    # The dye starts along the streamlines, so the flow must leave it as it is.
    first, last = field("dye", 1, **values), field("dye", 60, **values)
    assert np.linalg.norm(last - first) < 0.02 * np.linalg.norm(first)


@pytest.mark.slow
def test_projection_leaves_no_divergence(field):
    """With jets, discs and wind, on a grid that the solver's tiles do not fit."""
    before, u, v = (field(stage, 12, rows=150, detail=2, wind=0.2) for stage in ("divergence", "u", "v"))
    assert np.abs(before * 150).max() > 0.01
    assert np.abs(np.diff(u, axis=1) + np.diff(v, axis=0)).max() < 1e-5


@pytest.mark.slow
def test_the_wind_goes_round_a_disc(field):
    u = field("u", 40, "--preset", "tunnel", discs=1, radius=0.1, wind=0.4, rows=64)
    x, y = np.arange(u.shape[1]) / 64, (np.arange(64)[:, None] + 0.5) / 64
    distance = np.hypot(x - 0.16 * x[-1], y - 0.49)
    assert np.abs(u[distance < 0.08]).max() < 0.02 * 0.4
    assert u[distance < 0.15].max() > 1.4 * 0.4
    assert u.mean(axis=0) == pytest.approx(0.4, abs=1e-4)


@pytest.mark.slow
@one_shape
def test_hot_dye_rises(field):
    heat = field("dye", 120, **BARE | {"layout": "plumes"}, force=0, vortices=0, buoyancy=2, rows=64)[..., 3]
    assert heat[: heat.shape[0] * 3 // 4].max() > 0.1


@pytest.mark.slow
@one_shape
def test_the_pointer_stirs_and_pours(field):
    values = BARE | {"vortices": 0, "rows": 64, "pointer": "0.25,0.5", "motion": "0.3,0", "button": 1}
    dye = field("dye", 20, **values)[..., 3]
    row, column = (np.indices(dye.shape) + 0.5).reshape(2, -1) @ dye.ravel() / dye.sum() / dye.shape
    assert row == pytest.approx(0.5, abs=0.002)
    assert 0.27 < column < 0.35
