"""The script behind `./dev gpu`, with the layer posing as a GPU."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from demos.rig import NAMES
from support.layer import under_layer
from support.program import BUILD, DEADLINE_S, ROOT, not_under_sanitizers

BRIEF = ["--rounds", "1", "--frames", "1"]
REFERENCE = "kernels against the reference"
TARGET = "`fused` at 4K within 2× `fill`"


def stand_in(program, script):
    path = Path("build", program)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def fake_cleave(answers):
    """The real program, but for the commands that begin with a key: they print its JSON and exit as told."""
    cases = [f"'{start}'*) echo '{json.dumps(out)}'; exit {code};;" for start, (out, code) in answers.items()]
    stand_in("cleave", f'case "$*" in {" ".join(cases)} esac\nexec "{BUILD}/cleave" "$@"')


@pytest.fixture(autouse=True)
def build_folder(cleave):
    fake_cleave({})
    stand_in("tests/device_tests", 'echo "All tests passed on device $CLEAVE_TEST_DEVICE"')


def report(program, *arguments, status=0):
    command = [sys.executable, ROOT / "tests" / "bench" / "gpu_report.py", *arguments]
    environment = program.with_env(CLEAVE_BUILD="build").environment
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=3 * DEADLINE_S)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def rows(result):
    cells = [line[2:-2].split(" | ") for line in result.stdout.splitlines() if line.startswith("| ")]
    return {first: rest for first, *rest in cells}


def fake_demos(ms, ratio):
    answers = {}
    work = [{"unit": "cells", "per_second": 2e6}]
    race = {"ratio": ratio / 2, "ratio_without_transfers": ratio}
    timed = {"results": [{"frame_ms": {"median": ms}, "work": work}], "race": race}
    for demo in NAMES:
        answers |= {f"bench {demo}": (timed, 0), f"check {demo}": ({"results": []}, 0)}
    fake_cleave(answers)


@not_under_sanitizers("this takes many minutes")
def test_a_whole_report(cleave, display):
    fake_demos(10, 40)
    result = report(under_layer(cleave, "gpu").with_env(**display), *BRIEF)
    table = rows(result)
    assert table["type"] == ["gpu"]
    assert "not GPU figures" not in result.stdout
    assert table[REFERENCE] == ["passed", "All tests passed on device 0"]
    checks = [f"`{name}`, every variant and shape" for name in ("field", "series")]
    checks += [f"{api}, shared {what}" for api in ("GLX", "EGL") for what in ("pixels", "window")]
    assert {table[name][0] for name in [*checks, "EGL without a display, shared pixels"]} == {"passed"}
    for size in ("480×270 → 1920×1080", "960×540 → 3840×2160"):
        assert min(map(float, table[size])) > 0


def test_without_a_gpu_it_gives_the_remedy(cleave):
    remedy = "Some GPU is unused: it has no driver. Remedy: install one."
    fake_cleave({"devices": (cleave.json("devices") | {"unused_gpus": [remedy]}, 0)})
    result = report(cleave, status=1)
    assert result.stdout == ""
    assert "no GPU" in result.stderr
    assert remedy in result.stderr


def test_a_cpu_is_reported_as_one_and_need_not_share(cleave, display):
    result = report(cleave.with_env(**display), "--device", "cpu", "--only", "sharing")
    assert "These are not GPU figures" in result.stdout.splitlines()[2]
    assert rows(result)["GLX, sharing"][0] == "not offered"
    assert rows(result)["GLX, copied window"][0] == "passed"


def test_the_chosen_device_is_the_one_tested(cleave):
    fake_cleave({"check": ({"results": []}, 0)})
    result = report(cleave.with_env(POCL_DEVICES="basic pthread"), "--device", "1", "--only", "pixels")
    assert rows(result)[REFERENCE] == ["passed", "All tests passed on device 1"]


@pytest.mark.parametrize(
    ("script", "said"), [("echo pixel 3 is wrong; exit 1", "pixel 3"), (None, "device_tests")], ids=str
)
def test_failing_or_absent_reference_tests_fail_it(cleave, script, said):
    fake_cleave({"check": ({"results": []}, 0)})
    Path("build/tests/device_tests").unlink()
    if script:
        stand_in("tests/device_tests", script)
    result = report(under_layer(cleave, "gpu"), "--only", "pixels", status=1)
    assert rows(result)[REFERENCE][0] == "FAILED"
    assert said in result.stdout


def test_variants_that_differ_fail_it(cleave):
    fake_cleave({"check": ({"results": [{"label": "fused, gpu", "ok": False}]}, 1)})
    result = report(under_layer(cleave, "gpu"), "--only", "pixels", status=1)
    assert rows(result)["`field`, every variant and shape"][0] == "FAILED"
    assert "fused, gpu" in result.stdout


@pytest.mark.parametrize(
    ("mode", "verdict", "status"),
    [("wrong-pixels", "FAILED", 1), ("context-9999", "FAILED", 1), ("null-device", "not offered", 0)],
)
def test_sharing_fails_it_only_where_it_is_offered(cleave, mode, verdict, status):
    table = rows(report(under_layer(cleave, f"gpu,{mode}"), "--only", "sharing", status=status))
    assert table["EGL without a display, sharing"][0] == verdict
    assert table["GLX"][0] == table["EGL"][0] == "not tried"


@pytest.mark.parametrize(("fused_ms", "outcome"), [(0.95, ["met", "1.90×"]), (1.05, ["missed", "2.10×"])])
def test_the_speed_target_is_judged_but_fails_nothing(cleave, fused_ms, outcome):
    def timed(**variants):
        kernels = {name: [{"ms": {"median": ms}} for ms in times] for name, times in variants.items()}
        return {"results": [{"variant": name, "kernels": kernels[name]} for name in variants]}, 0

    fake_cleave({"bench field": timed(split=[1, 2, 4], fused=[fused_ms]), "bench fill": timed(auto=[0.5])})
    table = rows(report(under_layer(cleave, "gpu"), "--only", "speed", *BRIEF))
    assert table["960×540 → 3840×2160"][:3] == ["7", str(fused_ms), "0.5"]
    assert table[TARGET] == outcome


@pytest.mark.parametrize(
    ("ms", "ratio", "verdict"), [(16, 31, "met"), (17, 31, "missed"), (16, 29, "missed")]
)
def test_each_demo_is_judged_by_its_rate_and_the_cpus(cleave, ms, ratio, verdict):
    fake_demos(ms, ratio)
    table = rows(report(cleave.with_env(POCL_DEVICES="basic pthread"), "--device", "1", "--only", "demos"))
    assert {table[f"`{demo}` at 4K"][0] for demo in NAMES} == {verdict}
    assert f"2 million cells a second, {ratio}.0× the CPU" in table["`fluid` at 4K"][1]
