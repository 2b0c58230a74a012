"""Which cores the CPU driver's workers may run on, and that nothing else is confined."""

import os
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from support.program import DEADLINE_S

CORES = os.sched_getaffinity(0)
SETTINGS = ("POCL_AFFINITY", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")

pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="there is only one core")


@pytest.fixture(autouse=True)
def default_settings(cleave):
    for name in SETTINGS:
        cleave.environment.pop(name, None)


def threads_of(process_id):
    return list(Path(f"/proc/{process_id}/task").iterdir())


def helpers_of(process_id):
    """Its children that are FFmpeg or the trial, by name."""
    helpers = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"\nPPid:\t{process_id}\n" in (folder / "status").read_text():
                words = (folder / "cmdline").read_text().split("\0")
                helpers |= {name: int(folder.name) for name in ("ffmpeg", "trial") if name in words[:2]}
    return helpers


def masks_of(process_id):
    """The workers' cores, and those of every other thread."""
    workers, others = [], []
    for thread in threads_of(process_id):
        with suppress(OSError):
            is_worker = (thread / "comm").read_text() == "cpu-driver\n"
            (workers if is_worker else others).append(os.sched_getaffinity(int(thread.name)))
    return workers, others


@contextmanager
def recording(cleave, cores=CORES):
    """A render of a user's stage that does not end, once it has started its helpers, and so its driver."""
    arguments = ["render", "invert.cl", "--camera", "test", "--frames", 10**6, "-o", "out.mp4"]
    command = ["taskset", "--cpu-list", ",".join(map(str, cores)), *cleave.command(*arguments)]
    with subprocess.Popen(command, env=cleave.environment) as process:
        try:
            deadline = time.monotonic() + DEADLINE_S
            while len(helpers := helpers_of(process.pid)) < 2:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            yield process.pid, helpers
        finally:
            process.terminate()


def test_workers_share_no_core_and_nothing_else_is_confined(cleave):
    [device] = cleave.json("devices")["devices"]
    with recording(cleave) as (program, helpers):
        workers, others = masks_of(program)
        assert [os.sched_getaffinity(helper) for helper in helpers.values()] == [CORES, CORES]
    assert len(workers) == device["compute_units"]
    assert sorted(core for mask in workers for core in mask) == sorted(CORES)
    assert others and all(mask == CORES for mask in others)


@pytest.mark.slow
def test_taskset_limits_the_workers_and_their_cores(cleave):
    last = {max(CORES)}
    with recording(cleave, last) as (program, _):
        assert masks_of(program)[0] == [last]


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, len(CORES) + 1])
def test_the_users_count_of_workers_stands(cleave, count):
    with recording(cleave.with_env(POCL_MAX_PTHREAD_COUNT=str(count))) as (program, _):
        assert masks_of(program)[0] == [CORES] * count


@pytest.mark.slow
def test_the_users_affinity_stands(cleave):
    with recording(cleave.with_env(POCL_AFFINITY="0")) as (program, _):
        workers, _ = masks_of(program)
    assert workers and all(mask == CORES for mask in workers)
