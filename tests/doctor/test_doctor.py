"""`cleave doctor`: that it passes a sound driver, and fails each kind of unsound one."""

import getpass
import json
import socket
from pathlib import Path

import pytest
from demos.rig import NAMES as DEMOS
from support.layer import failing, gpu_beside_cpu, under_layer


def checks_of(program, *arguments, status=0):
    result = program.run_to_any_end("doctor", *arguments, "--json")
    report = json.loads(result.stdout)
    failures = [check for check in report["checks"] if check["outcome"] == "failed"]
    assert (result.returncode, report["ok"]) == (status, status == 0), failures
    return {check["name"]: check for check in report["checks"]}


def named(checks, outcome):
    return {name for name, check in checks.items() if check["outcome"] == outcome}


@pytest.mark.slow
def test_every_check_passes_on_a_gpu_that_shares(cleave, display):
    checks = checks_of(gpu_beside_cpu(cleave).with_env(**display))
    assert named(checks, "passed") == set(checks) > {f"speed of {demo}" for demo in DEMOS}
    assert {"sharing on GLX", "sharing on EGL", "pixels of the demos"} < set(checks)
    assert "times fill (target 2:" in checks["speed of field"]["detail"]
    assert all(
        "The CPU device takes" in checks[name]["detail"] for name in checks if name.startswith("speed")
    )


def test_what_is_not_offered_is_skipped_and_the_report_names_nobody(cleave):
    report = cleave.run("doctor", "--quick").stdout
    assert "not a real GPU" in report and " 0 failed" in report
    for line in ("skipped  sharing on EGL", "skipped  copying on GLX", "passed   reading buffers"):
        assert f"\n{line} " in report
    assert not any(word in report.split() for word in (getpass.getuser(), socket.gethostname()))
    assert " /" not in report


# They run on the imitated GPU, whose kernels the first test has built.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "failures"),
    [
        ("spoil-rectangles", {"reading buffers", "pixels of field"}),
        ("spoil-reads", {"reading buffers", "ranges and histograms", "copying on EGL"}),
        ("spoil-maps", {"mapping buffers", "copying on EGL"}),
        ("spoil-images,wrong-pixels", {"reading images", "sharing on EGL"}),
        ("gl-query-crashes", {"sharing on EGL"}),
    ],
)
def test_a_spoilt_way_back_fails_its_own_checks(cleave, mode, failures):
    assert named(checks_of(under_layer(cleave, f"gpu,{mode}"), "--quick", status=1), "failed") == failures


@pytest.mark.slow
def test_spoilt_launches_fail_every_check_of_kernels(cleave):
    failed = named(checks_of(under_layer(cleave, "gpu,spoil-launches"), "--quick", status=1), "failed")
    assert failed >= {
        "reading buffers",
        "mapping buffers",
        "pixels of field",
        "sharing on EGL",
        "copying on EGL",
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "words"), [("crash", "it crashed: Aborted\ndriver: cannot open <path>"), ("hang", "it hung")]
)
def test_a_driver_that_dies_fails_one_check_and_the_rest_go_on(cleave, mode, words):
    checks = checks_of(failing(cleave, "clEnqueueReadImage:1", f"gpu,{mode}"), "--quick", status=1)
    assert named(checks, "failed") == {"reading images"} and words in checks["reading images"]["detail"]
    assert checks["ranges and histograms"]["outcome"] == "passed"


@pytest.mark.slow
def test_a_cpu_device_that_hangs_costs_the_gpu_no_check(cleave):
    checks = checks_of(gpu_beside_cpu(cleave, "slow-cpu-ms=86400000"), "--quick", status=1)
    assert named(checks, "failed") == {"the CPU device beside it"}
    assert checks["speed of fill"]["outcome"] == "passed" and "CPU" not in checks["speed of fill"]["detail"]


def test_without_a_device_the_rest_are_skipped_and_no_path_is_told(cleave):
    result = cleave.run("doctor", "--json", "--device", Path.cwd() / "my card", status=1)
    first, *rest = json.loads(result.stdout)["checks"]
    assert first["outcome"] == "failed" and "no device matches '<path>" in first["detail"]
    assert {check["outcome"] for check in rest} == {"skipped"} and Path.cwd().name not in result.stdout
