"""The marks that keep slow cases out of the everyday tests."""

import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
SWEEP = """import pytest

@pytest.mark.slow_except({})
@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_sweep(shape, size):
    pass

def test_unmarked():
    pass
"""


def collect_everyday(folder, exceptions):
    for name in ("conftest.py", "pytest.ini"):
        shutil.copy(TESTS / name, folder)
    (folder / "support").symlink_to(TESTS / "support")
    (folder / "test_it.py").write_text(SWEEP.format(exceptions))
    command = [sys.executable, "-m", "pytest", "-q", "--collect-only", "-m", "not slow", "test_it.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


def test_the_named_cases_and_unmarked_tests_run_every_day(tmp_path):
    lines = collect_everyday(tmp_path, 'shape="cpu", size={1, 3}').stdout.splitlines()
    cases = [line.partition("::")[2] for line in lines if "::" in line]
    assert cases == ["test_sweep[cpu-1]", "test_sweep[cpu-3]", "test_unmarked"]


def test_an_exception_that_matches_no_case_is_an_error(tmp_path):
    result = collect_everyday(tmp_path, 'shape="tall"')
    assert result.returncode != 0 and "matches no case" in result.stdout
