"""What holds for all the demos."""

from pathlib import Path

import numpy as np
import pytest
from demos.rig import NAMES, demo
from support.pictures import assert_close, difference

SMALL = ["--size", "160x90"]
pytestmark = pytest.mark.parametrize("name", NAMES)


@pytest.mark.slow_except(name="attractor")
def test_presets_are_opaque_and_differ(cleave, name):
    presets = cleave.json("list", demo(name)[0])["presets"]
    pictures = [cleave.render(*demo(name), *SMALL, "--preset", preset, "--frames", 20) for preset in presets]
    assert len(pictures) >= 3
    for index, picture in enumerate(pictures):
        assert np.isfinite(picture).all()
        assert (picture[..., 3] == 1).all()
        assert np.ptp(picture[..., :3], axis=(0, 1)).max() > 0.1
        assert all(difference(picture, other) > 0.05 for other in pictures[:index])


@pytest.mark.slow_except(name="attractor")
def test_a_render_repeats_exactly_at_any_frame_rate(cleave, name):
    once = cleave.render(*demo(name), *SMALL, "--frames", 13)
    assert_close(cleave.render(*demo(name), *SMALL, "--fps", 10, "--start", 2), once)
    assert difference(cleave.render(*demo(name), *SMALL), once) > 0


@pytest.mark.slow_except(name="reaction")
def test_a_copy_is_a_users_own_chain_and_passes_its_trial(cleave, name):
    cleave.run("new", "mine.toml", "--from", name)
    result = cleave.run("render", "mine.toml", "--size", "33x7", "--frames", 2, "-o", "mine.npy")
    assert "warning" not in result.stderr
    assert_close(np.load("mine.npy"), cleave.render(name, "--size", "33x7", "--frames", 2))

    kernel = next(Path().glob(f"{name}*.cl"))
    kernel.write_text("// mine")
    assert kernel.name in cleave.error("new", "other.toml", "--from", name)
    assert (kernel.read_text(), Path("other.toml").exists()) == ("// mine", False)


@pytest.mark.slow_except(name="nbody")
def test_bench_gives_its_own_unit(cleave, name):
    [work] = cleave.json("bench", *demo(name), *SMALL, "--frames", 2)["results"][0]["work"]
    assert work["unit"] in {"cells", "pairs", "particles", "samples"}
    assert 0 < work["per_second"] <= work["per_kernel_second"] * 1.5
