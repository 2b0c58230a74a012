"""The maths functions in lanes are within OpenCL's error bounds, and right for its special values."""

from pathlib import Path

import numpy as np
import pytest
from support.pictures import save

SPECIAL = [
    0,
    1e-45,
    1e-40,
    1.1754944e-38,
    1e-20,
    0.25,
    0.49999997,
    0.5,
    0.99999994,
    1,
    1.0000001,
    1.5,
    2,
    2.5,
    3,
    88.7,
]
SPECIAL += [89.4, 104, 127, 128, 149, 1e7 + 1, 2**24, 1e20, 3.4028235e38, np.inf]
SPECIAL = np.array([*SPECIAL, *-np.array(SPECIAL, float), np.nan], np.float32)


def sinpi(x):
    near = np.rint(x)
    return np.where(x == near, np.copysign(0, x) + 0 * x, np.sin(np.pi * (x - near)) * (1 - 2 * (near % 2)))


def cospi(x):
    return np.abs(sinpi(np.abs(x) % 2 + 0.5)) * np.where(np.abs(np.abs(x) % 2 - 1) < 0.5, -1, 1)


def powr(x, y):
    has_no_limit = (((x == 0) | (x == np.inf)) & (y == 0)) | ((x == 1) & np.isinf(y))
    return np.where(has_no_limit | ~(x >= 0) | np.isnan(y), np.nan, np.abs(x) ** y)


def fract(x):
    return np.where(np.isinf(x) | (x == 0), np.copysign(0, x), np.minimum(x - np.floor(x), 1 - 2.0**-24))


# Each call has its exact value, and the most units in the last place that OpenCL 1.2 allows it to be off by.
FUNCTIONS = {
    "exp(a)": (np.exp, 3),
    "exp2(a)": (np.exp2, 3),
    "exp10(a)": (lambda x: 10**x, 3),
    "expm1(a)": (np.expm1, 3),
    "log(a)": (np.log, 3),
    "log2(a)": (np.log2, 3),
    "log10(a)": (np.log10, 3),
    "log1p(a)": (np.log1p, 2),
    "pow(a, b)": (np.power, 16),
    "powr(a, b)": (powr, 16),
    "pown(a, -3)": (lambda x: x**-3, 16),
    "cbrt(a)": (np.cbrt, 2),
    "sqrt(a)": (np.sqrt, 3),
    "rsqrt(a)": (lambda x: 1 / np.sqrt(x), 2),
    "sinh(a)": (np.sinh, 4),
    "cosh(a)": (np.cosh, 4),
    "tanh(a)": (np.tanh, 5),
    "asinh(a)": (np.arcsinh, 4),
    "acosh(a)": (np.arccosh, 4),
    "atanh(a)": (np.arctanh, 5),
    "sin(a)": (np.sin, 4),
    "cos(a)": (np.cos, 4),
    "tan(a)": (np.tan, 5),
    "sinpi(a)": (sinpi, 4),
    "cospi(a)": (cospi, 4),
    "asin(a)": (np.arcsin, 4),
    "acos(a)": (np.arccos, 4),
    "atan(a)": (np.arctan, 5),
    "atan2(a, b)": (np.arctan2, 6),
    "asinpi(a)": (lambda x: np.arcsin(x) / np.pi, 5),
    "acospi(a)": (lambda x: np.arccos(x) / np.pi, 5),
    "atanpi(a)": (lambda x: np.arctan(x) / np.pi, 5),
    "atan2pi(a, b)": (lambda x, y: np.arctan2(x, y) / np.pi, 6),
    "hypot(a, b)": (np.hypot, 4),
    "fmod(a, b)": (np.fmod, 0),
    "fract(a, &whole)": (fract, 0.5),
    "round(a)": (lambda x: np.copysign(np.floor(np.abs(x) + 0.5), x), 0),
    "rint(a)": (np.rint, 0),
    "floor(a)": (np.floor, 0),
    "ceil(a)": (np.ceil, 0),
    "trunc(a)": (np.trunc, 0),
}

# Each float travels as two halves of its bits, so that nothing on the way can change it.
STAGE = """
stage float4 maths(Image in, int x, int y) {
    const uint4 halves = convert_uint4(colour_at(in, x, y));
    const float a = as_float(halves.x << 16 | halves.y), b = as_float(halves.z << 16 | halves.w);
    float result, whole;
    switch (y) { CASES }
    return (float4)(as_uint(result) >> 16, as_uint(result) & 0xffff, 0, 1);
}
"""


def arguments(count):
    """Every pair of special values, then floats of every size, of usual sizes, and near awkward points."""
    random = np.random.default_rng(1)
    any_float = lambda: random.integers(0, 2**32, count, np.uint32).view(np.float32)  # noqa: E731
    usual = lambda: random.normal(0, 1, count) * 10 ** random.uniform(-2, 2, count)  # noqa: E731
    near_one = 1 + random.normal(0, 1, count) * 10 ** random.uniform(-7, -0.5, count)
    near_overflow = random.uniform(-88, 88, count) / np.log(np.abs(near_one.astype(np.float32) + 1e-9))
    pairs = [
        (np.repeat(SPECIAL, len(SPECIAL)), np.tile(SPECIAL, len(SPECIAL))),
        (any_float(), any_float()),
        (usual(), usual()),
        (random.uniform(-1, 1, count), np.rint(usual())),
        (near_one, near_overflow),
        (random.integers(1, 2**20, count) * (np.pi / 2), usual()),
    ]
    return [np.concatenate([pair[i].astype(np.float32) for pair in pairs]) for i in (0, 1)]


def errors_in_ulps(actual, exact):
    """Infinite where a special value or the sign of a zero is wrong."""
    rounded = exact.astype(np.float32)
    unit = 2.0 ** (np.floor(np.log2(np.clip(np.abs(exact), 2.0**-126, 2.0**127))) - 23)
    limit = lambda values: np.clip(values.astype(float), -(2.0**128), 2.0**128)  # noqa: E731
    errors = np.abs(limit(actual) - limit(exact)) / unit
    is_special = np.isnan(exact) | np.isinf(exact) | (exact == 0) | np.isnan(actual)
    is_same = np.where(
        np.isnan(exact), np.isnan(actual), (actual == rounded) & (np.signbit(actual) == np.signbit(exact))
    )
    return np.where(is_special, np.where(is_same, 0, np.inf), errors)


def largest_errors(cleave, count, *options):
    a, b = arguments(count)
    halves = [
        part for values in (a, b) for part in (values.view(np.uint32) >> 16, values.view(np.uint32) & 0xFFFF)
    ]
    save("in.npy", np.tile(np.stack(halves, -1).astype(np.float32), (len(FUNCTIONS), 1, 1)))
    cases = "".join(f"case {row}: result = {call}; break;\n" for row, call in enumerate(FUNCTIONS))
    Path("maths.cl").write_text(STAGE.replace("CASES", cases))
    assert cleave.json("source", "maths.cl", "-i", "in.npy", *options)["kernels"][0]["in_lanes"]
    bits = cleave.render("maths.cl", "-i", "in.npy", "--no-trial", *options).astype(np.uint32)
    results, largest = (bits[..., 0] << 16 | bits[..., 1]).view(np.float32), {}
    with np.errstate(all="ignore"):
        for actual, (call, (exact, _)) in zip(results, FUNCTIONS.items(), strict=True):
            errors = errors_in_ulps(actual, exact(*[a.astype(float), b.astype(float)][: 1 + (", b" in call)]))
            worst = errors.argmax()
            largest[call] = (float(errors[worst]), float(a[worst]), float(b[worst]), float(actual[worst]))
    return largest


def assert_within_bounds(largest):
    assert {call: found for call, found in largest.items() if found[0] > FUNCTIONS[call][1]} == {}


@pytest.mark.slow_except(each_cpu="native")
def test_errors_and_special_values(each_cpu):
    assert_within_bounds(largest_errors(each_cpu, 10_000))


@pytest.mark.slow
def test_the_portable_forms(cleave):
    assert_within_bounds(largest_errors(cleave, 10_000, "--shape", "cpu-portable"))
