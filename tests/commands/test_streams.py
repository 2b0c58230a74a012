"""A standard error that takes no messages costs no result; results that cannot be written are an error."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support.pictures import load

# Its parameter gets a warning from cleave, and the driver prints for it.
NOISY = """kernel void noisy(global float* out, int w) {
    if (get_global_id(0) + get_global_id(1) == 0) printf("a word\\n");
    out[0] = 7;
}
"""


def closing(*descriptors):
    return lambda: [os.close(descriptor) for descriptor in descriptors]


@pytest.fixture(params=["full", "closed", "broken"])
def no_messages(request):
    """Options that give a run such a standard error."""
    reading, writing = os.pipe()
    os.close(reading)
    with open("/dev/full", "w") as full, open(writing, "w") as broken:
        yield {
            "full": {"stderr": full},
            "closed": {"preexec_fn": closing(0, 2)},
            "broken": {"stderr": broken},
        }[request.param]


@pytest.mark.slow
def test_results_and_statuses_are_as_ever(cleave, no_messages):
    Path("noisy.cl").write_text(NOISY)
    cleave.run("render", "noisy.cl", "--size", "1x1", "-o", "out.npy", **no_messages)
    assert load("out.npy").item() == 7
    assert json.loads(cleave.run("check", "noisy.cl", "--size", "1x1", "--json", **no_messages).stdout)["ok"]
    cleave.run("render", "missing.cl", "-o", "out.npy", status=1, **no_messages)
    cleave.run("render", "--nonsense", status=2, **no_messages)


def test_the_reader_of_messages_may_leave_during_a_run(cleave):
    """The input is a pipe, so the first message waits until both streams have lost their reader."""
    os.mkfifo("in.csv")
    command = cleave.command("render", "copy", "-i", "in.csv", "-o", "out.npy")
    with subprocess.Popen(
        command, env=cleave.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as run:
        with open("in.csv", "w") as table:
            run.stdout.close()
            table.write("a;b\n0,5;2\n3;4\n")
        assert run.wait() == 0
    assert load("out.npy").max() == 4


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_results_to_a_closed_standard_output_are_an_error(cleave, options):
    assert "cannot write" in cleave.error("list", "copy", *options, preexec_fn=closing(1))
