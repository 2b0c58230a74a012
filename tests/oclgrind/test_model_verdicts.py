"""The modelled GPU and Oclgrind agree on which random kernels have a data race.

Every write changes its place. The two tools differ on a write that does not, which is among the
DISAGREEMENTS below.
"""

import random
from pathlib import Path

import pytest
from model.rig import COUNTS, explained, write_kernel
from oclgrind.rig import needs_oclgrind, on_oclgrind

pytestmark = needs_oclgrind

BOTH = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
START = f"local uint t[64]; t[l] = 0; uint sum = 0; {BOTH}"
END = f"{BOTH} out[i] += sum + 1;"


def random_lines(seed):
    """Two groups of 64 use a tile, and their own or the other's part of the output."""
    choose = random.Random(seed).choice
    lines = []
    for step in range(1, choose([3, 4, 5, 6])):
        index = choose(["l", "l", "l", "63 - l", "l ^ 1", "(l + 32) % 64", "l / 2", "0"])
        place = choose(
            [f"t[{index}]"] * 4 + [f"out[64 * g + ({index})]"] * 3 + [f"out[64 * (1 - g) + ({index})]"]
        )
        guard = choose(["", "", "", "if (l == 0) ", "if (l < 32) ", "if (l % 2) "])
        value = f"{1000 * step} + i"
        lines.append(
            guard + choose([f"sum += {place};", f"{place} = {value};", f"atomic_add(&{place}, {value});"])
        )
        lines.append(
            choose(["", BOTH, BOTH, "barrier(CLK_LOCAL_MEM_FENCE);", "barrier(CLK_GLOBAL_MEM_FENCE);"])
        )
    return [START, *lines, END]


def verdicts(cleave, lines):
    """Returns whether the model finds a race, and whether Oclgrind does."""
    kernel = explained(cleave, lines, width=128, head=COUNTS)
    assert kernel["not_checked"] is None
    assert {finding["kind"] for finding in kernel["findings"]} <= {"race", "wrong_fence"}
    oclgrind = on_oclgrind(cleave).with_env(OCLGRIND_DATA_RACES="1")
    job = [write_kernel(lines, head=COUNTS), "-i", "in.csv", "--shape", "gpu", "--no-trial", "-o", "out.npy"]
    Path("in.csv").write_text(",".join(["0"] * 128))
    assert "Oclgrind" in oclgrind.json("render", *job)["device"]
    return bool(kernel["findings"]), "data race" in Path("oclgrind.log").read_text()


@pytest.mark.slow_except(batch=0)
@pytest.mark.parametrize("batch", range(6))
def test_random_kernels(cleave, batch):
    results = {seed: verdicts(cleave, random_lines(seed)) for seed in range(16 * batch, 16 * (batch + 1))}
    assert {seed: pair for seed, pair in results.items() if pair[0] != pair[1]} == {}
    assert {model for model, _ in results.values()} == {False, True}


# Oclgrind reports each of these, although no order of the work-items changes the result.
DISAGREEMENTS = {
    "a read beside a write of the value that is there": "t[l] = 0; sum += t[63 - l];",
    "a read that an atomic checks": "if (l > t[0]) atomic_max(&t[0], l);",
}


@pytest.mark.parametrize("name", DISAGREEMENTS)
def test_a_known_disagreement(cleave, name):
    assert verdicts(cleave, [START, DISAGREEMENTS[name], END]) == (False, True)
