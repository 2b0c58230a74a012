"""Cuts, work-groups, verdicts, traces and races, from the command line."""

import csv
import itertools
import json
from pathlib import Path

import pytest
from support.pictures import assert_close

SMALL = ("--size", "96x54")
RIVALS = """format = 1
stage = [
    { name = "plain", use = "ramp.cl" },
    { name = "soft", use = "average", inputs = ["plain"] },
    { name = "same", use = "gain.cl", inputs = ["plain"], params = { amount = 1 } },
    { name = "brighter", use = "gain.cl", inputs = ["plain"], params = { amount = 2 } },
]
variant = [
    { name = "first", result = "same" },
    { name = "-alike", result = "same", fuse = [["plain", "same"]] },
    { name = "other", result = "brighter" },
]
"""


def launches(cleave, *arguments):
    return ["+".join(kernel["stages"]) for kernel in cleave.json("source", *arguments)["kernels"]]


@pytest.mark.slow_except(fuse="cubic+colormap")
@pytest.mark.parametrize(
    ("fuse", "expected"),
    [
        ("none", ["currents", "cubic", "colormap", "average"]),
        ("cubic+colormap", ["currents", "cubic+colormap", "average"]),
        (" Colormap + average ", ["currents", "cubic", "colormap+average"]),
        ("currents+cubic, colormap+average", ["currents+cubic", "colormap+average"]),
    ],
)
def test_cuts_change_the_launches_and_not_the_picture(cleave, fuse, expected):
    assert launches(cleave, "field", "--fuse", fuse) == expected
    assert_close(cleave.render("field", "--fuse", fuse, *SMALL), cleave.render("field", *SMALL), 2 / 255)


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--fuse", "cubic+average", "'average' does not follow 'cubic'"),
        ("--fuse", "cubic,colormap", "'cubic' is alone"),
        ("--fuse", "cubic+colourmap", "'colormap'"),
        ("--fuse", "cubic+colormap,colormap+average", "fused twice"),
        ("--group-size", "cubic=0x4", "two whole sides"),
        ("--group-size", "cube=4x4", "'cubic'"),
    ],
)
def test_cuts_that_cannot_be_made_are_refused(cleave, option, value, message):
    assert message in cleave.error("source", "field", option, value)


def test_a_work_group_is_set_by_option_or_file(cleave):
    Path("a.toml").write_text(
        'format = 1\nstage = [{ use = "groups.cl:telltale" }]\n'
        'variant = [{ name = "odd", shape = "gpu", group_sizes = { telltale = [5, 4] } }]\n'
    )
    # Its 96 columns are rounded up to whole groups.
    assert int(256 * cleave.render("a.toml", *SMALL)[0, 0]) == 100
    assert int(256 * cleave.render("a.toml", *SMALL, "--group-size", "telltale=7x5")[0, 0]) == 98


def test_a_kernel_that_knows_its_groups_keeps_them(cleave):
    result = cleave.run("render", "groups.cl:grouped", "--group-size", "grouped=4x2", *SMALL, "-o", "a.npy")
    assert "its code depends on how its work-items are grouped" in result.stderr


def test_why_gives_each_kernel_its_bytes_and_a_verdict(cleave):
    arguments = ("bench", "field", "--variant", "split", "--why", "--frames", 2, *SMALL)
    whys = {"+".join(k["stages"]): k["why"] for k in cleave.json(*arguments)["results"][0]["kernels"]}
    assert whys["average"]["estimated_bytes"] == 2 * 4 * 96 * 54
    for why in whys.values():
        assert why["bound"] in ("memory", "arithmetic", "launches")
        assert why["estimated_gb_per_s"] == pytest.approx(why["estimated_bytes"] / why["launch_ms"] / 1e6)
        assert min(why["copy_gb_per_s"], why["overhead_ms"]) > 0
    assert cleave.run(*arguments).stdout.count("(an estimate)") == 4


def test_a_trace_has_each_launch_queued_submitted_and_run_in_order(cleave):
    cleave.run("bench", "field", "--frames", 2, "--trace", "trace.json", *SMALL)
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    variants = {e["args"]["name"]: e["pid"] for e in events if e["name"] == "process_name"}
    assert list(variants) == ["split", "fused"]
    split = [e for e in events if e["pid"] == variants["split"]]
    runs = [e for e in split if e["ph"] == "X"]
    stages = [stage for stage, _ in itertools.groupby(run["name"].split()[0] for run in runs)]
    assert stages == ["currents", "cubic", "colormap", "average"]
    assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-3 for a, b in itertools.pairwise(runs))
    for run in runs:
        waits = [e for e in split if e["name"].endswith(": " + run["name"])]
        assert [(e["cat"], e["ph"]) for e in waits] == list(itertools.product(("queued", "submitted"), "be"))
        times = [e["ts"] for e in waits] + [run["ts"]]
        assert times == sorted(times)


def test_a_race_marks_the_variant_that_disagrees_and_exports_csv(cleave):
    Path("rivals.toml").write_text(RIVALS)
    results = cleave.json("race", "rivals.toml", "--csv", "race.csv", *SMALL)["results"]
    assert [(r["variant"], r["launches"], r["agrees"]) for r in results] == [
        ("first", 2, True),
        ("-alike", 1, True),
        ("other", 2, False),
    ]
    with open("race.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["variant"] for row in rows] == ["first", "'-alike", "other"]
    for row, result in zip(rows, results, strict=True):
        times = result["frame_ms"]
        assert times["min"] <= times["q1"] <= times["median"] <= times["q3"] <= times["max"]
        assert float(row["median_ms"]) == pytest.approx(times["median"], rel=1e-3)
        assert row["verdict"] == result["verdict"]
    assert "DIFFERS at" in cleave.run("race", "rivals.toml", *SMALL).stdout


@pytest.mark.slow
def test_a_wrong_picture_cannot_win_a_race(cleave):
    Path("a.toml").write_text(
        'format = 1\nstage = [{ use = "groups.cl:costly" }, { use = "groups.cl:telltale" }]\n'
        'variant = [{ name = "honest", result = "costly" }, { name = "cheat", result = "telltale" }]\n'
    )
    race = cleave.json("race", "a.toml", "--variant", "honest", *SMALL)
    assert [result["verdict"] for result in race["results"]] == ["fastest", "wrong"]
    assert race["outcome"] == "The fastest here is honest."
