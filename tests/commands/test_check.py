"""`check` passes variants that agree, and fails those that do not."""

from pathlib import Path

import pytest
from support.pictures import difference

SMALL = ["--size", "97x200"]
PAIR = """
format = 1
[[stage]]
name = "first"
use = "{first}"
[[stage]]
name = "second"
use = "{second}"
[[variant]]
name = "apart"
[[variant]]
name = "together"
fuse = [["first", "second"]]
"""


def pair(first, second):
    Path("pair.toml").write_text(PAIR.format(first=first, second=second))
    return "pair.toml"


@pytest.mark.slow_except(pipeline="field")
@pytest.mark.parametrize("pipeline", ["field", "series"])
def test_the_built_in_variants_agree(cleave, pipeline):
    report = cleave.json("check", pipeline)
    assert (report["pipeline"], report["ok"], report["reference"]) == (pipeline, True, "split")
    assert {(result["variant"], result["ok"]) for result in report["results"]} == {("fused", True)}


def test_a_sound_chain_of_the_users_passes(cleave):
    assert "agree" in cleave.run("check", pair("ramp.cl", "flip.cl"), *SMALL).stdout


def test_variants_that_differ_fail(cleave):
    chain = pair("counted_first.cl", "counted_second.cl")
    apart, together = (cleave.render(chain, *SMALL, "--variant", name) for name in ("apart", "together"))
    assert difference(apart, together) >= 1

    report = cleave.json("check", chain, *SMALL, status=1)
    [result] = report["results"]
    assert (report["ok"], result["ok"], result["variant"]) == (False, False, "together")
    pixel = result["pixel"]
    assert (pixel["x"], pixel["y"]) == (5, 170)
    assert (pixel["expected"], pixel["actual"]) == (apart[170, 5], together[170, 5]) == (0, 1)

    text = cleave.run("check", chain, *SMALL, status=1)
    assert "(5, 170)" in text.stdout
    assert "failed" in text.stderr


@pytest.mark.slow
def test_a_lone_stage_is_still_built_and_run(cleave):
    assert cleave.json("check", "flip.cl", *SMALL)["ok"] is True
    assert "broken.cl:6:" in cleave.run("check", "broken.cl", *SMALL, status=1).stderr
