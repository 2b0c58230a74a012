"""The window beside an imitated monitor, whose wait falls in the GL call after a swap."""

import json

import pytest
from support.chains import chain, stage
from support.layer import summary, with_monitor
from support.program import not_under_sanitizers

pytestmark = not_under_sanitizers("the layer cannot be preloaded into PoCL's linker")
HERTZ = 5  # so slow that no machine's drawing or noise matters


def governed(cleave, display, mode, *arguments):
    """The knob costs next to nothing, so its greatest value fits any frame."""
    path = chain(
        stage("slow.cl:pixels", params={"rounds": 4}, size=[64, 36]),
        tail="[governor]\nparams = { rounds = [1, 16] }",
    )
    program = with_monitor(cleave, HERTZ, mode).with_env(**display)
    result = program.run("view", path, "--target-fps", HERTZ, "--frames", 40, "--json", *arguments)
    counts = summary(result.stderr)
    assert counts["vsyncs"] >= 40 and counts["hooks"] == "on"
    return json.loads(result.stdout)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "arguments"),
    [
        ("gpu", ["--interop", "shared"]),
        ("gpu,waits-at-draw", ["--interop", "copy"]),
        ("", ["--interop", "copy"]),
        ("gpu", ["--show"]),
    ],
    ids=str,
)
def test_the_governor_climbs_and_the_wait_is_the_displays(cleave, display, mode, arguments):
    report = governed(cleave, display, mode, *arguments)
    assert report["governor"]["choice"] == "rounds 16"
    assert report["waits_for"] == "the display"
