"""Random stages give the same pixels in lanes as the driver's own build of them."""

import pytest
from compiler.comparison import STAGES_PER_FILE, seeds_that_differ
from compiler.generator import footprint_stage


@pytest.mark.slow_except(each_cpu="native", file=0)
@pytest.mark.parametrize("file", range(8))
def test_the_whole_language(each_cpu, tmp_path, file):
    first = 2 * file + ("POCL_KERNELLIB_NAME" in each_cpu.environment)
    seeds = list(range(first * STAGES_PER_FILE, (first + 1) * STAGES_PER_FILE))
    assert seeds_that_differ(each_cpu, tmp_path, seeds) == []


@pytest.mark.slow_except(seed=0)
@pytest.mark.parametrize("seed", range(32))
def test_reads_at_computed_offsets(cleave, tmp_path, seed):
    assert seeds_that_differ(cleave, tmp_path, [seed], footprint_stage) == []
