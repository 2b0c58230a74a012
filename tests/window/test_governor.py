"""The governor in the window.

It decides by the clock, so these tests wait for its choice. On a fast machine, a fixed number of frames
would be over before its first decision.
"""

from pathlib import Path

import pytest
from support import layout
from support.chains import chain, stage
from support.live import expect_count

# It works hard, and shows its rounds as a count once the governor has had time for several decisions.
STAGE = """
#include "slow.cl"

stage float4 busy(INPUT int x, int y, int width, float time,
                  int rounds  // = 600 [0, 1000]
) {
    const float noise = churned(y * width + x, rounds);
    return (float4)(rounds & 255, rounds >> 8, time > 2 ? 200 : noise, 255) / 255.0f;
}
"""
BOUNDS = "[governor]\nresolution = 0.5\nparams = { rounds = [300, 700] }"


def report_at(rounds, open_window, *arguments):
    Path("busy.cl").write_text(STAGE.replace("INPUT", "Image picture," if "-i" in arguments else ""))
    window = open_window(chain(stage("busy.cl:busy"), tail=BOUNDS), "--no-trial", "--no-vsync", *arguments)
    expect_count(window, rounds)
    return window.quit()


@pytest.mark.slow
def test_a_target_out_of_reach_takes_it_to_the_lower_bounds(open_window):
    report = report_at(300, open_window, "--target-fps", 1000)
    assert report["governor"]["choice"] == "50% size, rounds 300"
    assert report["size"] == [side // 2 for side in layout.picture_size()]


@pytest.mark.slow
def test_an_easy_target_takes_it_to_the_upper_bound(open_window):
    report = report_at(700, open_window, "--target-fps", 0.01)
    assert report["governor"]["changes"] > 0
    assert report["size"] == list(layout.picture_size())


@pytest.mark.slow
def test_an_exact_size_turns_it_off(open_window):
    report = report_at(600, open_window, "--target-fps", 1000, "--size", "600x400")
    assert (report["size"], report["governor"]["changes"]) == ([600, 400], 0)


def test_it_never_rescales_a_filter(cleave, open_window):
    cleave.render("fill", "--size", "900x600", to="in.png")
    assert report_at(300, open_window, "--target-fps", 1000, "-i", "in.png")["size"] == [900, 600]
