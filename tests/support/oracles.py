"""The contract's stages, from Pillow, Matplotlib and NumPy. Colours are floats from 0 to 1."""

import matplotlib
import numpy as np
from PIL import Image

LEVEL = 1 / 255


def luminance(picture):
    return picture[..., :3] / 255 @ np.array([0.299, 0.587, 0.114])


def bicubic(grid, width, height):
    return np.asarray(Image.fromarray(grid.astype(np.float32)).resize((width, height), Image.BICUBIC))


def interior(picture, grid):
    """Where a picture's taps all fall inside the grid. Pillow drops the others; cleave repeats the edge."""
    margins = [int(2 * max(1, out / side)) + 1 for out, side in zip(picture.shape, grid.shape, strict=False)]
    return picture[tuple(slice(margin, -margin) for margin in margins)]


def keys_row(values, width, a):
    """Keys' cubic, enlarging, with the ends repeated."""
    centres = (np.arange(width) + 0.5) * len(values) / width - 0.5
    taps = np.floor(centres).astype(int)[:, None] + np.arange(-1, 3)
    d = np.abs(taps - centres[:, None])
    weights = np.where(d < 1, (a + 2) * d**3 - (a + 3) * d**2 + 1, a * (d**3 - 5 * d**2 + 8 * d - 4))
    return (weights * values[np.clip(taps, 0, len(values) - 1)]).sum(axis=1)


def table(name):
    colours = matplotlib.colormaps[name]
    return colours(np.arange(colours.N))


def box_mean(values, radius):
    padded = np.pad(values, [(radius, radius)] * 2 + [(0, 0)] * (values.ndim - 2), mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, (2 * radius + 1,) * 2, (0, 1)).mean(axis=(-2, -1))


def assert_coloured(picture, values, low, high, name="viridis"):
    """Each pixel is its value's entry, to the nearest 8-bit level; right on a step, either entry will do."""
    assert picture.shape == (*values.shape, 4)
    entries = table(name)
    place = (values.astype(float) - low) / (high - low) * len(entries)
    sides = [np.clip(np.floor(place + nudge), 0, len(entries) - 1).astype(int) for nudge in (-0.01, 0.01)]
    error = np.minimum(*[np.abs(picture - entries[side]).max(axis=-1) for side in sides])
    assert error.max() <= 0.501 * LEVEL, f"{error.max() * 255:.2f}/255 from {name} over {low}..{high}"
