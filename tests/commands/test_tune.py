"""`cleave tune`, and what later runs make of it."""

import json
from pathlib import Path

import pytest
from support.program import ROOT

SMALL = ("--size", "96x54")
# Fusing computes `costly` 49 times for each pixel, which no noise can hide.
WASTEFUL = """format = 1
stage = [{ use = "groups.cl:costly" }, { use = "average", params = { radius = 3 } }]
variant = [{ name = "wasteful", fuse = [["costly", "average"]] }]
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


def test_the_winner_is_used_later_until_the_code_changes(cleave):
    Path("chain.toml").write_text(WASTEFUL)
    report = cleave.json("tune", "chain.toml", "--seconds", 10, *SMALL)
    assert report["beats_default"]
    assert cuts(cleave, "chain.toml") == ("tuned", ["costly", "average"])

    source = Path("groups.cl").read_text()
    Path("groups.cl").write_text("// Only a comment\n" + source)
    assert cuts(cleave, "chain.toml")[0] == "tuned"
    Path("groups.cl").write_text(source.replace("200", "2"))
    assert cuts(cleave, "chain.toml") == ("wasteful", ["costly+average"])


def test_what_changes_the_picture_is_rejected(cleave):
    report = cleave.json("tune", "groups.cl:telltale", "--exhaustive", "--size", "32x8")
    assert {a["outcome"] for a in report["tried"] if a["shape"].startswith("gpu")} == {"rejected"}
    expected = cleave.render("groups.cl:telltale", "--untuned", "--size", "32x8")
    assert (cleave.render("groups.cl:telltale", "--size", "32x8") == expected).all()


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


def test_a_result_that_is_cut_short_is_passed_over(cleave, released):
    released.write_text(released.read_text()[:50])
    assert cuts(cleave, "field")[0] == "split"
