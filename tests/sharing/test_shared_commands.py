"""`check` and `devices` on a driver that shares, with and without a display."""

import json

import pytest
from support.layer import summary, under_layer

CHECK = ["check", "--interop", "shared", "--size", "131x67", "--json"]


def assert_checked_through(api, result):
    report, counts = json.loads(result.stdout), summary(result.stderr)
    assert (report["ok"], report["interop"]) == (True, "shared")
    assert {entry["variant"] for entry in report["results"]} == {"split", "fused"}
    assert (counts["api"], counts["hooks"]) == (api, "on")
    assert counts["acquires"] == counts["releases"] >= len(report["results"])


@pytest.mark.slow_except(pipeline="field", mode={"", "gpu"})
@pytest.mark.parametrize("pipeline", ["field", "series"])
@pytest.mark.parametrize("mode", ["", "gpu", "bgra", "null-gl-sync", "no-arg-info"])
def test_check_without_a_display(cleave, pipeline, mode):
    assert_checked_through("egl", under_layer(cleave, mode).run(*CHECK, pipeline))


@pytest.mark.slow_except(api="glx")
@pytest.mark.parametrize(("api", "options"), [("glx", []), ("egl", ["--egl"])])
def test_check_with_a_display(cleave, display, api, options):
    assert_checked_through(api, under_layer(cleave).with_env(**display).run(*CHECK, "field", *options))


@pytest.mark.slow
def test_every_shape_of_kernel_writes_the_texture(cleave):
    result = under_layer(cleave, "bgra").run(*CHECK, "field", "--all-shapes")
    assert_checked_through("egl", result)
    assert {entry["shape"] for entry in json.loads(result.stdout)["results"]} >= {"cpu", "gpu"}


def test_devices_tries_sharing_without_a_display(cleave):
    result = under_layer(cleave).run("devices", "--json")
    [device] = json.loads(result.stdout)["devices"]
    assert device["gl_sharing"] is True
    assert summary(result.stderr)["acquires"] > 0


def test_devices_says_why_sharing_is_unknown(cleave):
    without_egl = under_layer(cleave).with_env(__EGL_VENDOR_LIBRARY_FILENAMES="absent.json")
    [device] = without_egl.json("devices")["devices"]
    assert device["gl_sharing"] is None
    assert "display" in device["gl_sharing_reason"]
    assert "unknown" in without_egl.run("devices").stdout


@pytest.mark.slow
def test_a_gpu_is_given_kernels_shaped_for_it(cleave):
    bench = ["bench", "field", "--size", "131x67", "--frames", 1]

    def kernels(program, *options):
        return [
            k["kernel"] for result in program.json(*bench, *options)["results"] for k in result["kernels"]
        ]

    on_gpu = kernels(under_layer(cleave, "gpu"), "--device", "gpu")
    assert on_gpu == kernels(cleave, "--shape", "gpu") != kernels(cleave)
