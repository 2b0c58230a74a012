"""Mesa's rusticl, which reports a GPU and compiles as it does for AMD's and Intel's, on the CPU."""

import shutil

import pytest
from support.layer import under_layer
from support.program import ROOT

AS_A_GPU = {"RUSTICL_ENABLE": "llvmpipe", "LP_CL": "1", "RUSTICL_DEVICE_TYPE": "gpu"}


@pytest.fixture
def gpu(cleave, tmp_path):
    """The program on a machine with that GPU and PoCL."""
    vendors = tmp_path / "vendors"
    vendors.mkdir()
    for driver in ("rusticl", "pocl"):
        shutil.copy(f"/etc/OpenCL/vendors/{driver}.icd", vendors)
    cache = str(ROOT / "build" / "mesa-cache")
    return cleave.with_env(OCL_ICD_VENDORS=str(vendors), MESA_SHADER_CACHE_DIR=cache, **AS_A_GPU)


@pytest.fixture(params=["copy", "shared"])
def interop(request):
    return request.param


@pytest.fixture
def connected(gpu, interop, display):
    """The same with a display, and with the layer where it is to share."""
    return (under_layer(gpu) if interop == "shared" else gpu).with_env(**display)
