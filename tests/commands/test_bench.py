"""`bench`: what it reports, and nothing about how fast."""

import re
import time

import pytest
from support.pictures import noise, save
from support.timings import FIELD_FUSED, FIELD_SPLIT, assert_sane, cuts

BRIEF = ["--size", "160x90", "--frames", 3]


def test_every_variant_is_timed_kernel_by_kernel(cleave):
    frames, started = 30, time.monotonic()
    report = cleave.json("bench", "field", "--frames", frames)
    elapsed_ms = 1000 * (time.monotonic() - started)

    assert (report["pipeline"], report["size"]) == ("field", [1920, 1080])
    assert report["device"] == cleave.json("devices")["devices"][0]["name"]
    assert [(r["variant"], cuts(r)) for r in report["results"]] == [
        ("split", FIELD_SPLIT),
        ("fused", FIELD_FUSED),
    ]
    for result in report["results"]:
        assert_sane(result)
        # These pin the unit: half the frames fit in the run, and no CPU writes 8 MB in 5 µs.
        assert result["frame_ms"]["median"] * frames / 2 < elapsed_ms
        assert result["kernels"][-1]["ms"]["median"] > 0.005


def test_one_variant_on_an_input(cleave):
    report = cleave.json("bench", "field", "-i", save("grid.npy", noise(9, 16)), "--variant", "fused", *BRIEF)
    [result] = report["results"]
    assert (report["size"], result["variant"]) == ([160, 90], "fused")
    assert cuts(result) == [["cubic", "colormap", "average"]]


def test_a_stage_ends_the_chain(cleave):
    split, _ = cleave.json("bench", "field", "--stage", "colormap", *BRIEF)["results"]
    assert cuts(split) == FIELD_SPLIT[:-1]


@pytest.mark.slow
def test_series_is_split_and_fused_too(cleave):
    split, fused = cleave.json("bench", "series", *BRIEF)["results"]
    assert cuts(split)[1:4] == [["cubic"], ["colormap"], ["average"]]
    assert ["cubic", "colormap", "average"] in cuts(fused)


def test_the_table_has_a_row_for_each_kernel(cleave):
    table = cleave.run("bench", "field", *BRIEF).stdout
    assert re.findall(r"^(\w+) +median +p99$", table, re.M) == ["split", "fused"]
    for stage in ("cubic", "colormap", "average"):
        assert re.search(rf"^  {stage}( +[\d.]+ [nµm]?s){{2}}", table, re.M)
