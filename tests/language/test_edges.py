"""Reads beyond the edge, and between pixels."""

from pathlib import Path

import numpy as np
import pytest
from language.rig import fused, run, source
from library.rig import render
from scipy import ndimage
from support.chains import chain, stage
from support.pictures import assert_close, noise

MODES = {"repeat": "edge", "mirror": "symmetric", "wrap": "wrap", 0.25: "constant"}
READS = """stage Pixel reads(Image in, int x, int y, int far  // = 3
) { return at(in, x + far, y - 1) + 2 * at(in, x - far, y + far) +
           4 * at(in, y - far, x) + 8 * at(in, -far, y); }"""


def beyond(values, rule, y, x):
    options = {"constant_values": rule} if MODES[rule] == "constant" else {}
    padding = [(200, 200)] * 2 + [(0, 0)] * (values.ndim - 2)
    return np.pad(values, padding, MODES[rule], **options)[y + 200, x + 200]


@pytest.mark.slow_except(size=(9, 41, 2))
@pytest.mark.parametrize("size", [(9, 41, 2), (3, 16), (4, 5), (5, 70)], ids=str)
@pytest.mark.parametrize("rule", MODES)
def test_each_rule_gives_what_numpy_pads_with(cleave, rule, size, shape):
    values = noise(*size)
    y, x = np.indices(size[:2])
    path = chain(stage("=scale"), stage(source(READS), "reads", edges=rule), tail=fused("scale", "reads"))
    render(cleave, path, values)
    for far, variant in [(3, "cut"), (3, "fused"), (19, "cut"), (100, "fused")]:
        places = [(y - 1, x + far), (y + far, x - far), (x, y - far), (y, 0 * x - far)]
        expected = sum(2**i * beyond(values, rule, *place) for i, place in enumerate(places))
        result = cleave.render(
            path, "-i", "in0.npy", "--shape", shape, "--set", f"far={far}", "--variant", variant
        )
        assert_close(result, expected, 1e-5)


def test_each_input_has_its_own_rule_and_a_chain_overrides_the_file(cleave, shape):
    text = """//@ edges = { a = "wrap", b = [1, 2, 3, 0.5] }
    stage float4 both(Image a, Image b, int x, int y) {
        return colour_at(a, x - 1, y) + colour_at(b, x + 1, y);
    }"""
    a, b = noise(3, 20, 4), noise(3, 20, 4)[::-1]
    expected = np.roll(a, 1, axis=1) + np.hstack([b[:, 1:], np.full((3, 1, 4), [1, 2, 3, 0.5])])
    assert_close(run(cleave, text, a, b, shape=shape), expected, 1e-6)
    path = chain(stage("mine.cl", "both", edges={"b": "wrap"}))
    assert_close(
        render(cleave, path, a, b, shape=shape), np.roll(a, 1, axis=1) + np.roll(b, -1, axis=1), 1e-6
    )


@pytest.mark.parametrize(("rule", "mode"), [("wrap", "wrap"), ("mirror", "reflect"), (0, "constant")])
def test_a_library_filter_follows_the_chains_rule(cleave, rule, mode, shape):
    values = noise(30, 50)
    result = render(cleave, chain(stage("=gaussian", edges=rule)), values, shape=shape)
    assert_close(result, ndimage.gaussian_filter(values, 2, mode=mode), 1e-5)


def test_a_function_may_be_called_edges(cleave):
    text = """//@ edges.size = [2, 1]
    stage float edges(int x) { return x; }
    stage float f(Image edges, int x) { return at(edges, 1, 0); }"""
    assert cleave.render(source(text)).tolist() == [[1, 1]]


def test_a_wrong_rule_is_an_error(cleave):
    assert '"mirror", "wrap", a number' in cleave.error(
        "render", chain(stage("=sobel", edges="clamp")), "-o", "o.npy"
    )
    assert "unknown input 'on'" in cleave.error(
        "render", chain(stage("=sobel", edges={"on": 0})), "-o", "o.npy"
    )


def keys_cubic(values, y, x):
    def weight(d):
        d = np.abs(d)
        return np.where(d < 1, 1.5 * d**3 - 2.5 * d**2 + 1, -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2)

    taps = [
        (np.floor(y).astype(int) + j, np.floor(x).astype(int) + i) for j in range(-1, 3) for i in range(-1, 3)
    ]
    return sum(weight(y - j) * weight(x - i) * beyond(values, "wrap", j, i) for j, i in taps)


@pytest.mark.parametrize("helper", ["{}_at(in, u, v)", "{}_value_at(in, u, v)", "{}_numbers_at(in, u, v).x"])
def test_sampling_between_pixels(cleave, helper, shape):
    text = f"""//@ edges = "wrap"
    #include <sampling.h>
    stage float2 both(Image in, int x, int y) {{
        const float u = 1.25f * x - 0.375f * y - 3, v = y + 0.125f * x - 1.5f;
        return (float2)({helper.format("bilinear")}, {helper.format("cubic")});
    }}"""
    values = noise(11, 37)
    y, x = np.indices(values.shape)
    u, v = 1.25 * x - 0.375 * y - 3, y + 0.125 * x - 1.5
    expected = np.dstack(
        [ndimage.map_coordinates(values, [v, u], order=1, mode="grid-wrap"), keys_cubic(values, v, u)]
    )
    assert_close(run(cleave, text, values, shape=shape), expected, 1e-5)


def test_an_inputs_rule_holds_in_every_pass(cleave):
    values = noise(9, 20)
    wrapped = render(cleave, chain(stage("=gaussian", edges="wrap")), values)
    Path("named.toml").write_text('format = 1\n[[stage]]\nuse = "gaussian"\nedges = { in = "wrap" }')
    assert np.array_equal(render(cleave, "named.toml", values), wrapped)
