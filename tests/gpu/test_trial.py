"""Users' code on a GPU: it is tried there, and the CPU only gives a second opinion."""

import re
from pathlib import Path

import pytest
from lessons.rig import edit
from support import layout
from support.layer import gpu_beside_cpu, under_layer
from support.pictures import assert_close, noise_bytes, save

WIDTH, HEIGHT = layout.picture_size()
PHOTO = noise_bytes(HEIGHT, WIDTH, 3) // 3
A_DAY_MS = 86_400_000


@pytest.fixture
def edit_on(open_window):
    save("photo.png", PHOTO)
    return lambda program: open_window("gain.cl", "-i", "photo.png", "--paused", program=program)


@pytest.mark.slow
def test_saves_and_sliders_do_not_wait_for_the_cpu(cleave, edit_on):
    window = edit_on(gpu_beside_cpu(cleave, f"slow-cpu-ms={A_DAY_MS}"))
    window.expect(PHOTO)
    window.type_into("amount slider", "2")
    window.expect(2 * PHOTO)
    edit("gain.cl", ("+ OFFSET", "+ 0.2f"))
    window.expect(2 * PHOTO + 51)
    assert window.quit()["frames"] > 0


@pytest.mark.slow
def test_a_command_gives_up_on_a_cpu_that_does_not_answer(cleave):
    program = gpu_beside_cpu(cleave, f"slow-cpu-ms={A_DAY_MS}")
    assert_close(program.render("ramp.cl", "--size", "9x2"), cleave.render("ramp.cl", "--size", "9x2"), 1e-6)


@pytest.mark.slow
def test_after_a_reset_the_mended_kernel_runs(cleave, edit_on):
    window = edit_on(gpu_beside_cpu(cleave, "watchdog-ms=700"))
    window.expect(PHOTO)
    good = Path("gain.cl").read_text()
    edit("gain.cl", ("    return", "    for (volatile int i = 0; i < 9;) {}\n    return"))
    window.wait(lambda: "'gain' was stopped by the driver" in window.messages, "the message")
    window.type_into("amount slider", "2")
    window.wait(lambda: (window.picture()[200:] == 2 * PHOTO[200:]).all(), "the last good kernel, doubled")
    Path("gain.cl").write_text(good.replace("+ OFFSET", "+ 0.2f"))
    window.expect(2 * PHOTO + 51)
    assert "was lost" not in window.messages


@pytest.mark.slow_except(kernel="one_past_the_end")
@pytest.mark.parametrize("kernel", ["one_past_the_end", "one_before_the_start", "only_when_large"])
def test_a_stray_access_is_a_message_with_no_cpu_device(cleave, kernel):
    grid = save("grid.png", noise_bytes(250, 300, 3))
    message = under_layer(cleave, "gpu").error(
        "render", f"accidents.cl:{kernel}", "-i", grid, "-o", "out.npy"
    )
    assert re.match(rf"accidents.cl:\d+: error: '{kernel}' crashed .* outside a buffer", message)


@pytest.mark.slow
def test_slow_code_is_not_called_endless(cleave):
    program = gpu_beside_cpu(cleave.on_one_thread())
    assert (program.render("heavy.cl:slow_when_narrow", "--size", "80x40") == 0.5).all()


@pytest.mark.slow
def test_check_on_a_gpu_still_compares_a_stage_with_its_form_in_lanes(cleave):
    assert "in vector lanes" in gpu_beside_cpu(cleave).run("check", "last_bit.cl").stderr


@pytest.mark.slow
def test_an_endless_loop_is_left_to_a_late_watchdog_and_not_launched_again(cleave):
    """Had the trial given up first, it would tell of its own limit."""
    program = under_layer(cleave, "gpu,watchdog-ms=7000")
    grid = save("grid.png", noise_bytes(100, 200, 3))
    message = program.error("render", "accidents.cl:endless", "-i", grid, "-o", "out.npy")
    assert re.search(r"'endless' was stopped by the driver after .* at 64x36", message)
