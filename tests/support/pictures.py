"""Makes, reads and compares pictures."""

from pathlib import Path

import numpy as np
from PIL import Image


def load(path):
    if Path(path).suffix == ".npy":
        return np.load(path)
    with Image.open(path) as picture:
        return np.asarray(picture)


def save(path, array):
    if Path(path).suffix == ".npy":
        np.save(path, array)
    else:
        Image.fromarray(array).save(path)
    return path


def noise(*shape, low=0.0, high=1.0):
    return np.random.default_rng(1).uniform(low, high, shape).astype(np.float32)


def noise_bytes(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)


def to_bytes(values):
    return np.floor(np.clip(values, 0, 1).astype(float) * 255 + 0.5).astype(np.uint8)


def png_depth(path):
    """Read from the header, because Pillow hides a colour PNG's 16 bits."""
    return Path(path).read_bytes()[24]


def difference(actual, expected):
    """The largest, which is NaN or infinite where the two cannot be compared."""
    if actual.shape != expected.shape:
        return np.inf
    return np.abs(actual.astype(float) - expected).max()


def assert_close(actual, expected, tolerance=0.0):
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual.astype(float), expected.astype(float), rtol=0, atol=tolerance)
