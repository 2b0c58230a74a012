"""What holds of a report's timings however fast or busy the machine is."""

FIELD_SPLIT = [["currents"], ["cubic"], ["colormap"], ["average"]]
FIELD_FUSED = [["currents"], ["cubic", "colormap", "average"]]


def cuts(result):
    return [kernel["stages"] for kernel in result["kernels"]]


def host_steps(result):
    return [step["step"] for step in result["host"]]


def assert_sane(result):
    frame = result["frame_ms"]
    assert 0 < frame["median"] <= frame["p99"]
    assert result["kernels"]
    for kernel in result["kernels"]:
        assert kernel["kernel"]
        assert 0 < kernel["ms"]["median"] <= kernel["ms"]["p99"]
        # Each launch lies within its frame. The allowance is for the two clocks' rates.
        assert kernel["ms"]["median"] <= 1.1 * frame["median"]
    for step in result.get("host", []):
        assert 0 < step["ms"]["median"] <= step["ms"]["p99"]
