"""Fails one OpenCL call at a time. The outcome is the right picture or a message, and nothing leaks.

Of each function's calls, it fails the first, the middle and the last. CLEAVE_EVERY_CALL=1 fails them all.
"""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import layout
from support.layer import failing, summary
from support.pictures import assert_close, load, noise, save
from support.program import DEADLINE_S, is_advice

VIEW = "view field --size 64x36 --paused --frames 3 --screenshot"
JOBS = {
    "render": "render field -i grid.npy --size 64x36 -o",
    "images": "render ffmpeg.cl:swirl -i grid.npy --no-trial -o",
    "tiles": "render average -i tall.npy -o",
    "shared": VIEW,
}


def calls_to_fail(messages):
    for name, count in summary(messages).items():
        if name.startswith("cl"):
            chosen = (
                range(1, count + 1) if os.environ.get("CLEAVE_EVERY_CALL") else {1, (count + 1) // 2, count}
            )
            yield from (f"{name}:{number}" for number in sorted(chosen))


def picture_in(path, job):
    return layout.picture_area(load(path))[200:] if job == "shared" else load(path)


@pytest.mark.slow_except(job="render")
@pytest.mark.parametrize("job", JOBS)
def test_each_call_in_turn(cleave, display, job):
    save("grid.npy", noise(19, 31))
    save("tall.npy", noise(9000, 31))
    mode = "small-memory" if job == "tiles" else ""

    def attempt(call):
        program, output = failing(cleave, call, mode).with_env(**display), Path(f"{call}.png")
        command = program.command(*JOBS[job].split(), output)
        result = subprocess.run(
            command, env=program.environment, capture_output=True, text=True, timeout=DEADLINE_S
        )
        assert result.returncode in (0, 1), f"{call}: status {result.returncode}: {result.stderr}"
        return call, result, output

    _, clean, output = attempt("none")
    expected = picture_in(output, job)
    with ThreadPoolExecutor(1 if job == "shared" else 2) as pool:
        outcomes = list(pool.map(attempt, calls_to_fail(clean.stderr)))
    for call, result, output in outcomes:
        if result.returncode == 0:
            assert_close(picture_in(output, job), expected)
        else:
            last = [line for line in result.stderr.splitlines() if not is_advice(line)][-1]
            assert "failed with CL_OUT_OF_RESOURCES" in last, f"{call}: {result.stderr}"
            assert job == "shared" or not output.exists(), call
    # Polling makes some calls more often in one run than in the next.
    assert sum(summary(result.stderr)["failed"] for _, result, _ in outcomes) > 0.8 * len(outcomes) > 20
