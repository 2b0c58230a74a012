"""--help, --version, `list` and `devices`."""

import re

import pytest

PIPELINE_OPTIONS = ["-i", "--size", "--set", "--variant", "--stage", "--device", "--json"]
OPTIONS = {
    "view": [*PIPELINE_OPTIONS, "--interop", "--frames", "--screenshot", "--no-vsync"],
    "render": [*PIPELINE_OPTIONS, "-o", "--fps", "--start", "--frames", "--depth"],
    "bench": [*PIPELINE_OPTIONS, "--frames"],
    "check": PIPELINE_OPTIONS,
    "devices": ["--json"],
    "list": ["--json"],
}


def by_name(items):
    return {item["name"]: item for item in items}


def test_version(cleave):
    assert re.fullmatch(r"cleave \d+\.\d+\.\d+\n", cleave.run("--version").stdout)


def test_help_names_every_command(cleave):
    assert set(re.findall(r"^  (\w+)  ", cleave.run("--help").stdout, re.M)) >= set(OPTIONS)


@pytest.mark.parametrize("command", OPTIONS)
def test_a_commands_help_names_its_options(cleave, command):
    result = cleave.run(command, "--help")
    assert set(re.findall(r"-[-\w]+", result.stdout)) >= set(OPTIONS[command])
    assert result.stderr == ""


def test_list_holds_the_pipelines_and_their_variants(cleave):
    listing = cleave.json("list")
    assert all(lesson["name"] for lesson in listing["lessons"])
    pipelines = by_name(listing["pipelines"])
    assert "image" in pipelines
    for name in ("field", "series"):
        assert pipelines[name]["variants"] == ["split", "fused"]
        assert "cubic colormap average" in " ".join(by_name(pipelines[name]["stages"]))


def test_list_holds_the_parameters_and_their_defaults(cleave):
    stages = by_name(cleave.json("list")["stages"])
    defaults = {
        name: {parameter["name"]: parameter["default"] for parameter in stages[name]["parameters"]}
        for name in ("cubic", "colormap", "average")
    }
    assert defaults == {
        "cubic": {"a": -0.5},
        "colormap": {"map": "viridis", "min": "auto", "max": "auto"},
        "average": {"radius": 1},
    }


def test_list_as_text_names_all_that_the_json_does(cleave):
    listing, words = cleave.json("list"), set(cleave.run("list").stdout.split())
    parameters = [parameter for stage in listing["stages"] for parameter in stage["parameters"]]
    assert words >= set(by_name(listing["pipelines"] + listing["stages"] + parameters))


def test_devices_gives_limits_and_sharing(cleave):
    [device] = cleave.json("devices")["devices"]
    assert (device["index"], device["type"], device["default"]) == (0, "cpu", True)
    assert device["version"].startswith("OpenCL ")
    assert device["compute_units"] >= 1
    assert device["memory_bytes"] >= device["largest_allocation_bytes"] > device["local_memory_bytes"] > 0
    assert device["image_support"] is True
    assert device["gl_sharing"] is False
    assert "cl_khr_gl_sharing" in device["gl_sharing_reason"]

    text = cleave.run("devices").stdout
    labels = ["type", "compute units", "memory", "largest allocation", "local memory", "image support"]
    for wanted in [device["name"], device["version"], device["gl_sharing_reason"], *labels]:
        assert wanted in text


def test_a_device_is_chosen_by_index_type_or_text(cleave):
    two = cleave.with_env(POCL_DEVICES="basic pthread")
    first, second = (device["name"] for device in two.json("devices")["devices"])
    assert first != second
    for wanted, name in [("0", first), ("1", second), ("cpu", first), (second.upper(), second)]:
        assert two.json("bench", "fill", "--size", "8x8", "--frames", 1, "--device", wanted)["device"] == name
