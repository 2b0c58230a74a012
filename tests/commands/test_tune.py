"""`cleave tune`, and what later runs make of it."""

import json
from pathlib import Path

import numpy as np
import pytest
from support.pictures import save
from support.program import ROOT

SMALL = ("--size", "96x54")
# Inlining computes `costly` 49 times for each pixel, which no noise can hide.
WASTEFUL = """format = 1
stage = [{ use = "groups.cl:costly" }, { use = "average", params = { radius = 3 } }]
variant = [{ name = "wasteful", fuse = [["costly", "average"]], schedule = { costly = "inline" } }]
"""
# Its groups are one row high, so it has no test of y.
COUNT = """//@ group_size = [64, 1]
//@ work_size = ["input_width", "input_height"]
//@ size = [1, 1]
kernel void count(global const float* in, int in_width, int in_height, global uint* bright) {
    const int x = get_global_id(0), y = min((int)get_global_id(1), in_height - 1);
    if (x < in_width && in[y * in_width + x] > 0.5f) atomic_inc(bright);
}
"""


def cuts(cleave, *arguments):
    report = cleave.json("source", *arguments)
    return report["variant"], ["+".join(kernel["stages"]) for kernel in report["kernels"]]


@pytest.fixture
def released(cleave):
    """A result in format 1, as it was first released, but for this device."""
    record = json.loads((ROOT / "tests" / "fixtures" / "tuning-1.json").read_text())
    report = cleave.json("tune", "field", "--seconds", 0, *SMALL)
    path = Path(report["file"])
    path.write_text(json.dumps(record | {"device": report["device"], "driver": report["driver"]}))
    return path


@pytest.mark.slow
def test_the_winner_is_used_later_until_the_code_changes(cleave):
    Path("chain.toml").write_text(WASTEFUL)
    report = cleave.json("tune", "chain.toml", "--seconds", 10, *SMALL)
    assert report["beats_default"]
    tuned = cleave.json("source", "chain.toml")
    assert tuned["variant"] == "tuned"
    assert all(each["repeats"] < 2 for kernel in tuned["kernels"] for each in kernel["schedule"])

    source = Path("groups.cl").read_text()
    Path("groups.cl").write_text("// Only a comment\n" + source)
    assert cuts(cleave, "chain.toml")[0] == "tuned"
    Path("groups.cl").write_text(source.replace("200", "2"))
    assert cuts(cleave, "chain.toml") == ("wasteful", ["costly+average"])


@pytest.mark.slow
def test_what_changes_the_picture_is_rejected(cleave):
    job = ("last_bit.cl", "-i", save("ramp.npy", np.arange(256, dtype="f4").reshape(8, 32) / 256))
    report = cleave.json("tune", *job, "--exhaustive")
    assert {a["outcome"] for a in report["tried"] if a["shape"].startswith("gpu")} == {"rejected"}
    assert (cleave.render(*job) == cleave.render(*job, "--untuned")).all()


@pytest.mark.slow
def test_a_declared_group_is_kept_by_the_tuner_and_from_a_released_result(cleave):
    Path("count.cl").write_text(COUNT)
    report = cleave.json(
        "tune", "count.cl", "-i", save("round.npy", np.ones((64, 256), "f4")), "--exhaustive"
    )
    assert not any(attempt["group_sizes"] for attempt in report["tried"])

    record = Path(report["file"])
    record.write_text(json.dumps(json.loads(record.read_text()) | {"group_sizes": {"count": [32, 8]}}))
    odd = save("odd.npy", np.ones((37, 53), "f4"))
    assert cuts(cleave, "count.cl", "-i", odd)[0] == "tuned"
    assert cleave.render("count.cl", "-i", odd).item() == 53 * 37


def test_later_runs_say_so_and_a_named_variant_keeps_its_cuts(cleave, released):
    assert cuts(cleave, "field") == ("tuned", ["currents", "cubic+colormap", "average"])
    assert "fuse cubic+colormap" in cleave.run("render", "field", "-o", "a.png", *SMALL).stderr
    for option in (["--variant", "split"], ["--untuned"]):
        assert cuts(cleave, "field", *option) == ("split", ["currents", "cubic", "colormap", "average"])
        assert not cleave.run("source", "field", *option).stderr
    results = cleave.json("bench", "field", "--frames", 1, *SMALL)["results"]
    assert [result["variant"] for result in results] == ["split", "fused", "tuned"]

    assert cleave.json("tune", "field", "--forget")["forgotten"]
    assert not released.exists()
    assert "has no tuned variant" in cleave.error("source", "field", "--variant", "tuned")


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        {"driver": "another"},
        {"device": "another"},
        {"format": 99},
        {"fuse": 3},
        {"shape": "round"},
        {"group_sizes": {"average": [0, 0]}},
    ],
    ids=str,
)
def test_a_result_that_does_not_fit_is_passed_over(cleave, released, change):
    released.write_text(json.dumps(json.loads(released.read_text()) | change))
    assert cuts(cleave, "field")[0] == "split"


@pytest.mark.slow
def test_a_result_that_is_cut_short_is_passed_over(cleave, released):
    released.write_text(released.read_text()[:50])
    assert cuts(cleave, "field")[0] == "split"
