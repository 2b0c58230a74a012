"""The window goes on when its device is lost, or its sharing fails."""

from pathlib import Path

import pytest
from support.desktop import tool
from support.layer import failing, summary
from support.layout import AVERAGE_COLOUR, YELLOW
from support.live import expect_count, gauged_counter
from support.window import rendered


@pytest.mark.slow_except(interop="shared", call="clEnqueueNDRangeKernel:30")
@pytest.mark.parametrize("interop", ["auto", "shared", "copy"])
@pytest.mark.parametrize("call", ["clEnqueueNDRangeKernel:30", "clWaitForEvents:9", "clCreateKernel:3"])
def test_a_lost_device_is_opened_again(cleave, display, interop, call):
    program = failing(cleave, call, "lose-device").with_env(**display)
    result = program.run("view", "--size", "64x36", "--frames", 20, "--interop", interop, "--json")
    assert "was lost, and has been opened again" in result.stderr
    assert '"frames": 20' in result.stdout
    assert ('"interop": "copy"' in result.stdout) == (interop == "copy")


@pytest.mark.slow
@pytest.mark.parametrize(("losses", "status"), [(3, 0), (4, 1)])
def test_a_fourth_loss_stays_an_error(cleave, display, losses, status):
    calls = ",".join(f"clEnqueueAcquireGLObjects:{5 * (n + 1)}" for n in range(losses))
    program = failing(cleave, calls, "lose-device").with_env(**display)
    assert "was lost" in program.run("view", "--size", "64x36", "--frames", 40, status=status).stderr


@pytest.mark.slow
def test_the_instruments_outlive_the_device(cleave, open_window):
    program = failing(cleave, "clEnqueueAcquireGLObjects:6", "lose-device")
    window = open_window("--size", "320x180", "--paused", "--instrument", "why", program=program)

    def step_to_the_loss():
        tool("xdotool", "key", "period", "sleep", 0.2)
        return "was lost" in window.messages

    window.wait(lambda: window.drawer_has(YELLOW), "a verdict")
    window.wait(step_to_the_loss, "the loss")
    window.click("timeline tab")
    window.wait(lambda: window.drawer_has(AVERAGE_COLOUR) and not window.drawer_has(YELLOW), "average's bar")


@pytest.mark.slow
def test_a_show_tells_of_a_loss_once(cleave, display):
    Path("list.toml").write_text("format = 1\nfade = 0\n" + '[[play]]\npipeline = "field"\nseconds = 1\n' * 2)
    program = failing(cleave, "clEnqueueAcquireGLObjects:9", "lose-device").with_env(**display)
    result = program.run("view", "--playlist", "list.toml", "--size", "64x36", "--frames", 300)
    assert result.stderr.count("was lost") == 1


@pytest.mark.slow
def test_the_users_work_outlives_the_device(cleave, open_window):
    # Two acquires test the sharing, and the third is for the first picture.
    window = open_window("--paused", program=failing(cleave, "clEnqueueAcquireGLObjects:4", "lose-device"))
    window.expect(rendered(cleave, "field"))
    window.type_into("radius slider", "7")
    window.wait(lambda: "was lost" in window.messages, "the loss")
    window.press("Escape")
    window.expect(rendered(cleave, "field", "--set", "radius=7"))
    assert window.quit()["interop"] == "shared"


@pytest.mark.slow_except(call="clEnqueueAcquireGLObjects:5")
@pytest.mark.parametrize("call", ["clEnqueueAcquireGLObjects:5", "clEnqueueReleaseGLObjects:5"])
def test_failed_sharing_turns_to_copying_and_a_simulation_goes_on(cleave, open_window, call):
    window = open_window(gauged_counter(), "--paused", "--no-trial", program=failing(cleave, call))
    expect_count(window, 1)
    window.press("period")
    expect_count(window, 2)
    window.press("period")
    window.wait(lambda: "frames are now copied" in window.messages, "the change")
    window.let_draw()
    # The step was taken if it was only the release that failed.
    count = 3 if "Release" in call else 2
    expect_count(window, count)
    window.press("period")
    expect_count(window, count + 1)
    report = window.quit()
    assert report["interop"] == "copy"
    assert call.split(":")[0] in report["interop_reason"]
    assert summary(window.messages)["failed"]


def test_demanded_sharing_fails_instead(cleave, display):
    program = failing(cleave, "clEnqueueAcquireGLObjects:5").with_env(**display)
    assert "clEnqueueAcquireGLObjects" in program.error("view", "--frames", 9, "--interop", "shared")
