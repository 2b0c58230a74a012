"""The release's chains and stage files give the same pixels, parameters, presets and variants."""

import numpy as np
import pytest
from release import fused_runs, result
from support.pictures import load

RENDERS, LISTS, BENCHES = (result(f"{name}.json") for name in ("renders", "lists", "benches"))
BUILT_IN = result("built-in-stages.json")

# Another compiler may round floats differently. After a cubic, that can reach a colour table's next entry.
TOLERANCE = 1e-4
TOLERANCES = {"my-field": 2 / 255}
# The trial is most of a run's time, so only one case of each kind of code has it.
TRIED = {"helpers-colour", "plain", "trail"}


@pytest.mark.parametrize("name", RENDERS)
def test_the_pixels_are_the_same(cleave, name):
    trial = () if name in TRIED else ("--no-trial",)
    run = cleave.run("render", *RENDERS[name].split(), *trial, "-o", "out.npy")
    assert "warning" not in run.stderr
    actual, expected = load("out.npy"), result(f"{name}.npy")
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=1e-6, atol=TOLERANCES.get(name, TOLERANCE))


def assert_same_parameter(now, then, is_users_own):
    if is_users_own:
        kept = {key: value for key, value in then.items() if key != "choices"}
        assert {key: now.get(key) for key in kept} == kept
    else:  # a built-in stage may be described anew, and may take more than it did
        assert now["default"] == then["default"], then["name"]
        assert now.get("min", -np.inf) <= then.get("min", -np.inf), then["name"]
        assert now.get("max", np.inf) >= then.get("max", np.inf), then["name"]
    assert set(now.get("choices", [])) >= set(then.get("choices", []))


@pytest.mark.parametrize("file", LISTS)
def test_the_stages_parameters_presets_and_variants_are_the_same(cleave, file):
    now, then = cleave.json("list", file), result("lists.json")[file]
    for key in ("name", "about", "variants", "presets", "inputs_needed"):
        assert now[key] == then[key]
    assert [(s["name"], s["use"]) for s in now["stages"]] == [(s["name"], s["use"]) for s in then["stages"]]
    for stage, old in zip(now["stages"], then["stages"], strict=True):
        parameters = {parameter["name"]: parameter for parameter in stage["parameters"]}
        is_users_own = old["use"] not in BUILT_IN
        if is_users_own:
            assert list(parameters) == [parameter["name"] for parameter in old["parameters"]]
        for parameter in old["parameters"]:
            assert_same_parameter(parameters[parameter["name"]], parameter, is_users_own)


def work_of(variant):
    is_planned = variant["variant"] in ("auto", "planned")  # the planner is free to cut elsewhere
    return {
        "variant": variant["variant"],
        "fused": None if is_planned else fused_runs(variant["kernels"]),
        "transfers": any(kernel["kind"] == "transfer" for kernel in variant["kernels"]),
        "work": [(work["stage"], work["unit"], work["per_frame"]) for work in variant.get("work", [])],
    }


@pytest.mark.parametrize("arguments", BENCHES)
def test_each_variant_runs_with_its_cuts(cleave, arguments):
    variants = cleave.json("bench", *arguments.split(), "--frames", 1, "--no-trial")["results"]
    assert list(map(work_of, variants)) == list(map(work_of, BENCHES[arguments]))


def test_the_governor_works_up_to_the_chains_bound(cleave, display):
    report = cleave.with_env(**display).json("heat.toml", "--target-fps", 1, "--frames", 60, "--no-trial")
    assert report["governor"]["choice"] == "100% size, cells 24"
