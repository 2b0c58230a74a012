"""Long launches are cut into pieces, with the same pixels; and two devices race."""

import pytest
from support.pictures import assert_close

# Far more than a few slices' worth of work for any processor.
SLOW = ["--size", "100x521", "--set", "rounds=3000", "--no-trial"]


def slices(cleave, function):
    [result] = cleave.json("bench", f"slow.cl:{function}", *SLOW, "--frames", 1)["results"]
    return result["kernels"][0]["slices"]


@pytest.mark.slow_except(shape="cpu")
@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_slices_change_no_pixel(cleave, shape):
    quick = ["--size", "100x521", "--set", "rounds=300", "--shape", shape]
    whole = cleave.render("slow.cl:whole", *quick)
    assert whole.std() == pytest.approx(12**-0.5, rel=0.02)
    for function in ("pixels", "sliced", "in_a_row"):
        assert_close(cleave.render(f"slow.cl:{function}", *quick), whole)


@pytest.mark.slow
def test_only_what_allows_it_is_sliced(cleave):
    assert slices(cleave, "whole") == 1
    assert min(slices(cleave, function) for function in ("pixels", "sliced", "in_a_row")) > 1


def test_a_race_times_both_devices(cleave):
    two = cleave.with_env(POCL_DEVICES="basic pthread")
    names = [device["name"] for device in two.json("devices")["devices"]]
    race = two.json("bench", "field", "--size", "320x200", "--frames", 5, "--device", 1, "--race", 0)["race"]
    first, second = race["devices"]
    assert [first["device"], second["device"]] == names[::-1]
    assert all(0 < side["fps"] < side["fps_without_transfers"] for side in race["devices"])
    assert race["ratio"] == pytest.approx(first["fps"] / second["fps"])
    assert race["ratio_without_transfers"] == pytest.approx(
        first["fps_without_transfers"] / second["fps_without_transfers"]
    )
    assert "second device" in cleave.error("bench", "field", "--size", "32x20", "--race", 0)
