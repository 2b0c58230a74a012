"""Swings, links and presets."""

import numpy as np
import pytest
from support.chains import chain, stage
from support.pictures import assert_close, noise, save

LEVEL = stage("level", size=[1, 1])
PRESETS = """
[[preset]]
name = "high"
params = { value = 100 }

[[preset]]
name = "odd"
params = { add.amount = 7 }
"""


@pytest.mark.slow_except(frame=40)
@pytest.mark.parametrize(("frame", "value"), [(0, 2), (40, 3), (60, 4), (120, 6), (240, 2), (864_120, 6)])
def test_a_swing_goes_there_and_back(cleave, frame, value):
    result = cleave.render(chain(LEVEL), "--set", "value=2..6/4s", "--start", frame)
    assert result.item() == pytest.approx(value, abs=1e-5)


@pytest.mark.slow_except(pipeline="gaussian", shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "cpu-generated", "gpu"])
@pytest.mark.parametrize(
    ("pipeline", "name", "ends"),
    [("gaussian", "sigma", (1, 6)), ("erode", "radius", (9, 1)), ("field", "radius", (0, 8))],
)
def test_a_swing_that_sets_a_reach_gives_each_values_own_picture(cleave, pipeline, name, ends, shape):
    options = [pipeline, "-i", save("in.npy", noise(40, 150)), "--size", "150x40", "--shape", shape]
    for frame, end in zip((0, 60), ends, strict=True):
        swung = cleave.render(*options, "--set", f"{name}={ends[0]}..{ends[1]}/2s", "--start", frame)
        assert_close(swung, cleave.render(*options, "--set", f"{name}={end}"), 1e-6)


@pytest.mark.slow
def test_colours_and_limits_swing(cleave):
    colour = cleave.render("solid.cl", "--size", "1x1", "--set", "colour=#ff0000..#0000ff/4s", "--start", 60)
    assert_close(colour[0, 0], np.array([0.5, 0, 0.5, 1]), 1e-6)
    path = chain(LEVEL | {"params": {"value": 1}}, stage("=levels", params={"min": 0, "max": "2..6"}))
    assert cleave.render(path, "--start", 150).item() == pytest.approx(1 / 4)


def test_a_link_follows_its_source_and_leaves_it_the_name(cleave):
    path = chain(LEVEL, stage("add"), stage("add", "again", params={"amount": "@add.amount"}))
    assert cleave.render(path, "--set", "amount=5").item() == 10
    assert cleave.render(path, "--set", "amount=5..7/2s", "--start", 60).item() == 14


def test_outside_the_window_the_pointer_rests_in_the_middle(cleave):
    path = chain(stage("level", size=[4, 2]), stage("paint"))
    assert not cleave.render(path).any()
    assert np.argwhere(cleave.render(path, "--set", "button=1")).tolist() == [[1, 2]]


def test_presets_go_under_settings(cleave):
    path = chain(LEVEL, stage("add"), tail=PRESETS)
    assert cleave.json("list", path)["presets"] == ["high", "odd"]
    assert cleave.render(path, "--preset", "HIGH").item() == 101
    assert cleave.render(path, "--set", "value=20", "--preset", "odd").item() == 27


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--set", "amount=1..2000"], "out of range"),
        (["--set", "amount=1..2/0s"], "more than 0 seconds"),
        (["--set", "amount=@pointer"], "is for a float2"),
        (["--set", "amount=@ponter"], "'@pointer'"),
        (["--set", "amount=@level.valu"], "'value'"),
        (["--set", "amount=@add.amount"], "is a link too"),
        (["--set", "value=1..3", "--set", "amount=@level.value"], "add.amount cannot swing"),
        (["--preset", "hihg"], "'high'"),
    ],
)
def test_mistakes_are_named(cleave, options, words):
    path = chain(LEVEL, stage("add", repeat="amount"), tail=PRESETS)
    assert words in cleave.error("render", path, *options, "-o", "out.npy")


@pytest.mark.parametrize(
    ("tail", "words"),
    [
        ('[[preset]]\nname = "a"\nparams = { vale = 1 }', "chain.toml:9: unknown parameter 'vale'"),
        ('[[preset]]\nname = "a"\n[[preset]]\nname = "a"', "a name of its own"),
        ("[governor]\nresolution = 2", "chain.toml:8: 'resolution' takes a number from 0.1 to 1"),
        ("[governor]\nparams = { value = [0, 5] }", "above 0"),
        ("[governor]\nparams = { value = 5 }", "[least work, most work]"),
    ],
)
def test_mistakes_in_the_file_are_named(cleave, tail, words):
    assert words in cleave.error("list", chain(LEVEL, tail=tail))
