"""The engine as a library: the example program works, and no engine library touches its process."""

import subprocess

import numpy as np
import pytest
from support.pictures import assert_close, save
from support.program import BUILD

ENGINE = [
    "core",
    "platform",
    "embedded",
    "media",
    "language",
    "chain",
    "catalogue",
    "plan",
    "compiler",
    "runtime",
    "engine",
]
PRINTING = {"printf", "puts", "fputs", "fprintf", "stdout", "stderr", "_ZSt4cout", "_ZSt4cerr"}
CHANGING_THE_PROCESS = {"exit", "_Exit", "_exit", "dup2", "setenv", "putenv", "signal", "sigaction"}


def run_example(cleave, *arguments):
    command = [BUILD / "examples" / "filter_array", *arguments]
    return subprocess.run(command, env=cleave.environment, capture_output=True, text=True, check=False)


def forbidden_calls(library):
    listing = subprocess.check_output(
        ["nm", "--undefined-only", BUILD / "src" / f"lib{library}.a"], text=True
    )
    return set(listing.split()) & (PRINTING | CHANGING_THE_PROCESS)


@pytest.mark.parametrize("pipeline", ["gaussian", "blur.toml"])
def test_the_example_gives_the_programs_result(cleave, tmp_path, pipeline):
    (tmp_path / "blur.toml").write_text(
        'format = 1\n[[stage]]\nuse = "gaussian"\n[[stage]]\nuse = "invert.cl"\n'
    )
    impulse = np.zeros((9, 9), np.float32)
    impulse[4, 4] = 1
    expected = cleave.render(pipeline, "-i", save("in.npy", impulse), "--set", "sigma=2")
    ran = run_example(cleave, pipeline, "sigma=2")
    assert (ran.returncode, ran.stderr) == (0, "")
    row = expected[4] if expected.ndim == 2 else expected[4, :, 0]
    assert_close(np.array(ran.stdout.split(), np.float32), row, 1e-4)


def test_a_mistake_reaches_the_example_as_an_exception(cleave):
    ran = run_example(cleave, "gaussian", "sigma=-1")
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "sigma = -1 is out of range" in ran.stderr


def test_only_the_program_prints_exits_or_changes_its_process():
    assert {library: calls for library in ENGINE if (calls := forbidden_calls(library))} == {}
    assert {"dup2", "setenv"} <= forbidden_calls("startup")
