"""The galaxies obey Newton: forces, a Kepler orbit, and what a collision must conserve."""

import numpy as np
import pytest
from demos.rig import demo

SOFTENING, HALO = 0.1, 0.7
APART, FIRST_AGE = 5.5, 1.5
both_shapes = pytest.mark.parametrize("shape", ["cpu", "gpu"])


def arguments(stage, shape, values):
    settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    return [*demo("nbody"), "--size", "64x36", "--stage", stage, "--shape", shape, *settings]


def history(cleave, seconds, shape="cpu", **values):
    """The place, mass, velocity and age of each body, once a second."""
    cleave.run(
        "render", *arguments("bodies", shape, values), "--fps", 1, "--frames", seconds + 1, "-o", "at%d.npy"
    )
    states = np.array([np.load(f"at{second}.npy") for second in range(seconds + 1)], dtype=float)
    return states[:, 0, :, :3], states[:, 0, :, 3], states[:, 1, :, :3], states[:, 1, :, 3]


def separations(place, mass):
    """From each body to each other: the vector, and its softened length."""
    d = place[None] - place[:, None]
    return d, np.sqrt((d**2).sum(-1) + SOFTENING**2 + HALO**2 * (mass[None] + mass[:, None]))


def energy(place, mass, velocity):
    potential = -np.triu(np.outer(mass, mass) / separations(place, mass)[1], 1).sum()
    return potential + 0.5 * mass @ (velocity**2).sum(-1)


@pytest.mark.slow_except(shape="cpu", count=333)
@both_shapes
@pytest.mark.parametrize("count", [3, 333])
def test_every_body_pulls_on_every_other(cleave, shape, count):
    values = {"count": count, "ratio": 0.5}
    bodies = cleave.render(*arguments("midway", shape, values))[0].astype(float)
    pull = cleave.render(*arguments("pull", shape, values))[0, :, :3]
    d, length = separations(bodies[:, :3], bodies[:, 3])
    expected = (d * (bodies[:, 3] / length**3)[..., None]).sum(1)
    error = np.abs(pull - expected).max() / np.abs(expected).max()
    assert error < 1e-4


@pytest.mark.slow
@both_shapes
def test_two_bodies_follow_keplers_ellipse(cleave, shape):
    miss, ratio = 2.0, 0.5
    values = {"count": 2, "halo": 0, "softening": 0.001, "miss": miss, "ratio": ratio, "lifetime": 1000}
    place, _, _, age = history(cleave, 32, shape, **values)
    axis, eccentricity = (APART + miss) / 2, (APART - miss) / (APART + miss)
    mean_anomaly = np.pi + np.sqrt((1 + ratio) / axis**3) * (age[:, 0] - FIRST_AGE)
    assert mean_anomaly[-1] > 3 * np.pi  # a whole orbit
    anomaly = mean_anomaly
    for _ in range(60):
        anomaly = mean_anomaly + eccentricity * np.sin(anomaly)
    x, y = eccentricity - np.cos(anomaly), -np.sqrt(1 - eccentricity**2) * np.sin(anomaly)
    expected = axis * np.stack([x, y, 0 * x], axis=-1)
    error = np.abs(place[:, 1] - place[:, 0] - expected).max() / axis
    assert error < 5e-4


@pytest.mark.slow
@both_shapes
def test_a_collision_keeps_energy_and_momentum(cleave, shape):
    place, mass, velocity, _ = history(cleave, 28, shape, count=300)
    assert np.linalg.norm(place[:, 1] - place[:, 0], axis=-1).min() < 1.5  # they do collide
    energies = np.array([energy(*state) for state in zip(place, mass, velocity, strict=True)])
    momenta = mass[..., None] * velocity
    momentum, spin = momenta.sum(1), np.cross(place, momenta).sum(1)
    assert np.abs(energies / energies[0] - 1).max() < 1e-4
    assert np.abs(momentum - momentum[0]).max() < 5e-5 * np.linalg.norm(momenta[0], axis=-1).sum()
    assert np.abs(spin - spin[0]).max() < 5e-5 * np.linalg.norm(spin[0])


@pytest.mark.slow
def test_a_galaxy_starts_in_balance(cleave):
    place = history(cleave, 3, count=2048, miss=APART)[0]
    radii = np.linalg.norm(place[:, 2::2] - place[:, :1], axis=-1)
    quartiles = np.percentile(radii, [25, 50, 75], axis=1)
    assert np.abs(quartiles / quartiles[:, :1] - 1).max() < 0.15


@pytest.mark.slow
def test_new_galaxies_follow_the_old(cleave):
    place, _, _, age = history(cleave, 6, count=64, lifetime=11.9, speed=4)
    apart = np.linalg.norm(place[:, 1] - place[:, 0], axis=-1)
    for second in (3, 6):
        assert age[second].max() < 2 < 8 < age[second - 1].min()
        assert apart[second - 1] < 0.9 * APART < apart[second]
    assert np.abs(place[6] - place[3]).max() > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("button", "sign"), [(1, 1), (2, -1)])
def test_the_pointer_pulls_and_pushes(cleave, button, sign):
    alone = history(cleave, 1, count=2, elevation=90)[2]
    held = history(cleave, 1, count=2, elevation=90, pointer="0.5,0.1", button=button)[2]
    assert (sign * (held - alone)[1, :, 1] > 0.01).all()  # up the picture is +y
