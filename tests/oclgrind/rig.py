"""Runs the program on Oclgrind's driver."""

from pathlib import Path

import pytest

DRIVER = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
needs_oclgrind = pytest.mark.skipif(
    not DRIVER.exists(), reason="Oclgrind is not installed; Debian 13 lacks it"
)


def on_oclgrind(cleave):
    """Its first finding goes to oclgrind.log."""
    return cleave.with_env(
        OCL_ICD_VENDORS=str(DRIVER),
        OCLGRIND_BUILD_OPTIONS=f"-cl-opt-disable -w -include {Path(__file__).with_name('prelude.h')}",
        OCLGRIND_MAX_ERRORS="1",
        OCLGRIND_NUM_THREADS="1",
        OCLGRIND_LOG="oclgrind.log",
    )
