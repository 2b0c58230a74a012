"""Several turns of a loop share a launch, and give the picture that a launch for each turn does."""

from pathlib import Path

import numpy as np
import pytest
from support.chains import chain, stage
from support.pictures import noise, save

# Whole numbers keep every form exact.
STAGES = """
float mixed(float a, float b) { return (int)(a + 3 * b) % 251; }
stage float stencil(Image in, Image other, int x, int y, int turns /* = 5 [1, 20] */, int more /* = 0 */) {
    return mixed(value_at(in, x - 1, y + 1) + value_at(other, x, y) + more, value_at(in, x + 1, y - 1));
}
stage float across(Image in, int x, int y) { return mixed(value_at(in, x - 1, y), value_at(in, x + 1, y)); }
stage float both(Image across, int x, int y) { return mixed(at(across, x, y - 1), at(across, x, y + 1)); }
"""
APART = ["--schedule", "loop=stored"]


def job_of(*stages, size=(37, 70), **keys):
    Path("loop.cl").write_text(STAGES)
    return [chain(*stages, **keys), "-i", save("in.npy", np.floor(251 * noise(*size)))]


def stencil(**keys):
    return stage("loop.cl:stencil", "loop", inputs=["input", "input"]) | keys


def launches_of(cleave, *job):
    [result] = cleave.json("bench", *job, "--frames", 1, "--no-trial")["results"]
    return [kernel["launches"] for kernel in result["kernels"] if kernel["stages"] == ["loop"]]


@pytest.mark.slow_except(shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_any_number_of_turns_needs_only_two_kernels(cleave, shape):
    sources = set()
    for turns, launches, size in [(1, [1], (37, 70)), (4, [1], (2, 17)), (11, [2, 3], (150, 1100))]:
        job = [*job_of(stencil(repeat="turns"), size=size), "--set", f"turns={turns}", "--shape", shape]
        assert launches_of(cleave, *job) == launches
        assert launches_of(cleave, *job, *APART) == [turns]
        assert np.array_equal(cleave.render(*job, "--no-trial"), cleave.render(*job, *APART, "--no-trial"))
        if turns != 4:  # a picture of two rows has kernels of its own
            kernels = cleave.json("source", *job)["kernels"]
            sources |= {kernel["source"] for kernel in kernels if kernel["stages"]}
    assert len(sources) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "stages",
    [
        [stage("loop.cl:both", "loop", repeat=7)],
        [stencil(repeat=3, edges=5), stage("loop.cl:both", "after", repeat=4)],
        [stencil(repeat=6, storage="half"), stage("loop.cl:stencil", "after", inputs=["loop", "input"])],
    ],
    ids=["two passes", "two loops", "narrow storage"],
)
def test_unrolling_changes_no_pixel(cleave, stages):
    job = job_of(*stages)
    assert sum(launches_of(cleave, *job)) < stages[0]["repeat"]
    assert np.array_equal(cleave.render(*job), cleave.render(*job, "--shape", "gpu-generated"))


@pytest.mark.slow
def test_a_state_gets_the_last_turn(cleave):
    state = stage("=copy", "state", next="loop")
    job = [*job_of(state, stencil(inputs=["state", "input"], repeat=9)), "--frames", 3, "--no-trial"]
    assert launches_of(cleave, *job[:3]) == [2, 1]
    assert np.array_equal(cleave.render(*job), cleave.render(*job, *APART))


@pytest.mark.parametrize("keys", [{"params": {"more": "@turn"}}, {"edges": "wrap"}], ids=str)
def test_turns_stay_apart_if_they_differ_or_read_far(cleave, keys):
    kernels = cleave.json("source", *job_of(stencil(repeat=8, **keys)))["kernels"]
    assert [kernel["schedule"] for kernel in kernels if kernel["stages"]] == [[]]


@pytest.mark.parametrize(
    ("keys", "warning"),
    [({"edges": "wrap"}, "'loop' wraps its edges"), ({"params": {"more": "@turn"}}, "cannot share a launch")],
)
def test_a_loop_that_cannot_be_local_says_why(cleave, keys, warning):
    job = [*job_of(stencil(repeat=4, **keys)), "--schedule", "loop=local", "--no-trial"]
    assert warning in cleave.run("render", *job, "-o", "out.npy").stderr


def test_a_hand_tuned_kernel_takes_one_turn_at_a_time(cleave):
    job = job_of(stage("=colormap"), stage("=average", "loop", repeat=4))
    assert launches_of(cleave, *job) == [4]
