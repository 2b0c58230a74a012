"""Runs the program under the loader layer that gives PoCL strict GL sharing."""

from support.program import BUILD

VIOLATION_STATUS = 70


def under_layer(cleave, mode=""):
    library = BUILD / "tests" / "layer" / "libsharing_layer.so"
    return cleave.with_env(OPENCL_LAYERS=str(library), CLEAVE_LAYER_MODE=mode)


def with_monitor(cleave, hertz, mode=""):
    """A swap then has to wait for a monitor of that rate."""
    program = under_layer(cleave, ",".join(filter(None, [f"monitor-hz={hertz}", mode])))
    return program.with_env(LD_PRELOAD=program.environment["OPENCL_LAYERS"])


def gpu_beside_cpu(cleave, mode=""):
    """Two devices, of which the first says that it is a GPU."""
    modes = ",".join(filter(None, ["gpu-beside-cpu", mode]))
    return under_layer(cleave, modes).with_env(POCL_DEVICES="pthread pthread")


def failing(cleave, call, mode=""):
    """`call` is such as "clCreateBuffer:3", for the third."""
    return under_layer(cleave, mode).with_env(CLEAVE_LAYER_FAIL=call)


def summary(messages):
    """The layer's last line. The loader skips a layer that fails to load, so this also proves it active."""
    lines = [line for line in messages.splitlines() if line.startswith("sharing layer: api=")]
    assert len(lines) == 1, messages
    fields = dict(word.split("=") for word in lines[0].split()[2:])
    return {name: int(value) if value.isdigit() else value for name, value in fields.items()}


def assert_shared(messages, api, frames):
    """Every frame went through a shared texture, under watch, and no byte came back to the host."""
    counts = summary(messages)
    assert (counts["api"], counts["hooks"], counts["host_reads"]) == (api, "on", 0)
    assert counts["acquires"] == counts["releases"] >= frames
