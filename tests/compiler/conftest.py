import pytest

# PoCL builds for the processor at hand unless it is told otherwise.
INSTRUCTION_SETS = {"native": {}, "avx2": {"POCL_KERNELLIB_NAME": "avx2"}}


@pytest.fixture(params=INSTRUCTION_SETS)
def each_cpu(request, cleave):
    """The program, with its kernels built for each set of instructions in turn."""
    return cleave.with_env(**INSTRUCTION_SETS[request.param])
