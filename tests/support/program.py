"""Runs the built program."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from support.pictures import load

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLEAVE_BUILD", ROOT / "build")).resolve()
FALLBACK = "could not build the vector form"
DEADLINE_S = 180  # only a hang reaches it, even with no kernel cached


def not_under_sanitizers(reason):
    return pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason=f"under a sanitizer, {reason}")


def plain_environment():
    """PoCL alone, no layer, and no way to the developer's desktop or unsaved work."""
    unwanted = {"DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "OPENCL_LAYERS"}
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    driver = os.environ.get("CLEAVE_TEST_DRIVER", "pocl.icd")
    # GLFW 3.4 tries Wayland first, whose library complains if this folder is not named.
    folders = {"XDG_STATE_HOME": str(Path.cwd() / "state"), "XDG_RUNTIME_DIR": "/nonexistent"}
    # Tests kill the program, after which it would distrust a cache of its own.
    cache = {"POCL_CACHE_DIR": str(ROOT / "build" / "kernel-cache")}
    return cache | kept | folders | {"OCL_ICD_VENDORS": driver}


@dataclass(frozen=True)
class Cleave:
    environment: dict = field(repr=False)  # kept out of failure reports
    # A fallback usually fails the test, since it could hide a fault of the compiler.
    may_fall_back: bool = False

    def with_env(self, **variables):
        return Cleave(self.environment | variables, self.may_fall_back)

    def on_one_thread(self):
        """A kernel then takes as long with many cores as with few, and leaves the others to other tests."""
        return self.with_env(POCL_MAX_PTHREAD_COUNT="1", POCL_CPU_MAX_CU_COUNT="1")

    def command(self, *arguments):
        return [str(word) for word in (BUILD / "cleave", *arguments)]

    def run_to_any_end(self, *arguments, **options):
        result = subprocess.run(
            self.command(*arguments),
            env=self.environment,
            text=True,
            timeout=DEADLINE_S,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )
        if not self.may_fall_back:
            assert FALLBACK not in (result.stderr or ""), f"a kernel in lanes did not build: {result.stderr}"
        return result

    def run(self, *arguments, status=0, **options):
        """Runs to the end, and requires that exit status."""
        result = self.run_to_any_end(*arguments, **options)
        assert result.returncode == status, f"status {result.returncode}: {result.stderr}"
        return result

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def render(self, *arguments, to="out.npy"):
        Path(to).unlink(missing_ok=True)
        self.run("render", *arguments, "-o", to)
        return load(to)

    def error(self, *arguments, status=1, **options):
        """The one message of a run that must fail, and print no results."""
        result = self.run(*arguments, status=status, **options)
        assert not result.stdout
        lines = [line for line in result.stderr.splitlines() if not is_advice(line)]
        assert len(lines) == 1, result.stderr
        return lines[0]


def is_advice(line):
    """Lines that may go with a message: a pointer to the help, an idle GPU's remedy, the layer's summary."""
    return line.startswith(("Try `cleave", "sharing layer: api=")) or " is unused: " in line
