"""Pictures for the library's tests, and a short way to run a stage on them."""

import numpy as np
from support.pictures import save


def picture_of(size, channels, seed=0):
    """Noise. Colour has hidden, translucent and opaque parts, unless it is too narrow for the first."""
    width, height = size
    values = np.random.default_rng(seed).random((height, width, channels), np.float32)
    if channels == 1:
        return values[..., 0]
    values[..., 3] = np.minimum(0.1 + 1.5 * values[..., 3], 1)
    values[height // 3 :, width // 2 + 3 * seed : width * 3 // 4, 3] = 0
    return values


def render(cleave, use, *inputs, shape="cpu", **settings):
    arguments = ["--shape", shape]
    for i, picture in enumerate(inputs):
        arguments += ["-i", save(f"in{i}.npy", picture)]
    for name, value in settings.items():
        arguments += ["--set", f"{name}={value}"]
    return cleave.render(use, *arguments)
