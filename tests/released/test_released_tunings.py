"""What the release's `tune` found is still found and used. No part of a key comes from today's program."""

import functools
import json
import subprocess
import sys
from pathlib import Path

import pytest
from release import RELEASE, fused_runs
from support.program import plain_environment

STORED = sorted((RELEASE / "tuning").iterdir())
RECORDS = {record["pipeline"]: record for record in (json.loads(path.read_text()) for path in STORED)}

ASK_THE_DRIVER = """
import ctypes, json
cl = ctypes.CDLL("libOpenCL.so.1")
platform, device, text = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.create_string_buffer(1024)
ALL_TYPES, NAME, DRIVER_VERSION = ctypes.c_uint64(0xFFFFFFFF), 0x102B, 0x102D
assert cl.clGetPlatformIDs(1, ctypes.byref(platform), None) == 0
assert cl.clGetDeviceIDs(platform, ALL_TYPES, 1, ctypes.byref(device), None) == 0
def ask(what):
    assert cl.clGetDeviceInfo(device, what, ctypes.c_size_t(len(text)), text, None) == 0
    return text.value.decode()
print(json.dumps({"device": ask(NAME).strip(), "driver": ask(DRIVER_VERSION)}))
"""


@functools.cache
def this_device():
    """As the release would name it. A child asks, since the environment chooses the driver."""
    return json.loads(
        subprocess.check_output([sys.executable, "-c", ASK_THE_DRIVER], env=plain_environment())
    )


def released_file_name(record):
    """The release's scheme, which is 64-bit FNV-1a. It must not follow changes to the program."""
    digest = 0xCBF29CE484222325
    for byte in " ".join([record["device"], record["driver"], "\n".join(record["work"])]).encode():
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return f"{digest:016x}.json"


@pytest.fixture
def tunings():
    """Stores each as the release would have on this device."""
    folder = Path("state/cleave/tuning")
    folder.mkdir(parents=True)
    for stored in RECORDS.values():
        record = stored | this_device()
        (folder / released_file_name(record)).write_text(json.dumps(record, indent=2) + "\n")


def test_the_scheme_gives_the_names_that_the_release_gave():
    assert [released_file_name(record) for record in RECORDS.values()] == [path.name for path in STORED]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("field", "field"),
        ("field", "field -i grid.npy"),
        ("series", "series"),
        ("series", "my_series.toml"),
        ("tuned", "tuned.toml -i photo.png"),
        ("regrouped", "regrouped.toml -i photo.png"),
        # Its key covers the text of <keys.h>, which it includes, as that was in the release.
        ("cubic", "copied_cubic.cl -i photo.png"),
    ],
)
def test_a_tuning_is_found_and_its_cuts_are_used(cleave, tunings, name, arguments):
    report = cleave.json("source", *arguments.split())
    assert report["variant"] == "tuned"
    if RECORDS[name]["fuse"] is not None:
        assert fused_runs(report["kernels"]) == RECORDS[name]["fuse"]


def test_a_tuning_outlasts_changes_to_a_built_in_stage_that_its_file_includes(cleave):
    folder = Path("state/cleave/tuning")
    folder.mkdir(parents=True)
    for name, key in json.loads(Path(__file__).with_name("included_keys.json").read_text()).items():
        record = RECORDS["cubic"] | this_device() | {"work": [key]}
        (folder / "own.json").write_text(json.dumps(record))
        Path("own.cl").write_text(
            f"#include <{name}>\nstage float own(Image in, int x, int y) {{ return value_at(in, x, y); }}\n"
        )
        assert cleave.json("source", "own.cl:own", "-i", "photo.png")["variant"] == "tuned", name


def test_a_tunings_shape_and_work_groups_are_used(cleave, tunings):
    chain = ("regrouped.toml", "-i", "photo.png")
    groups = ("--group-size", "emboss=8x8", "--group-size", "blur=4x4")
    by_hand = cleave.json("source", *chain, "--fuse", "gain+emboss", "--shape", "gpu-generated", *groups)
    kernels = cleave.json("source", *chain)["kernels"]
    sizes = {kernel["stages"][-1]: kernel["group_size"] for kernel in kernels}
    assert (sizes["emboss"], sizes["blur"]) == ([8, 8], [4, 4])
    assert kernels == by_hand["kernels"]


def test_a_tuning_outlasts_comments_and_lapses_with_the_code(cleave, tunings):
    header = Path("parts/bias.h")
    header.write_text("// A remark.\n" + header.read_text().replace(" * ", "*"))
    assert cleave.json("source", "tuned.toml", "-i", "photo.png")["variant"] == "tuned"
    header.write_text(header.read_text().replace("0.125f", "0.25f"))
    assert cleave.json("source", "tuned.toml", "-i", "photo.png")["variant"] == "auto"


def test_a_tuning_can_be_forgotten(cleave, tunings):
    assert cleave.json("tune", "field", "--forget")["forgotten"]
    assert cleave.json("source", "field")["variant"] == "split"


def test_a_new_tuning_takes_the_old_ones_place(cleave, tunings):
    cleave.run("tune", "field", "--seconds", 0, "--size", "40x16")  # with no time, the default wins
    report = cleave.json("source", "field")
    assert (report["variant"], fused_runs(report["kernels"])) == ("tuned", [])
