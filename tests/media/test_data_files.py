"""Data and exact integers in files, with NumPy and tifffile as judges."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from support.pictures import assert_close, noise, noise_bytes, save

Y, X = np.indices((5, 7))
SIZE = ["--size", "7x5"]
# The last channel is 0 in the first row, where it would hide the others if it were taken for alpha.
FIELDS = {
    "float2": ("(float2)(x - 2.5f, y)", [X - 2.5, Y]),
    "float3": ("(float3)(x - 2.5f, 1000 + x, y)", [X - 2.5, 1000 + X, Y]),
    "Data4": ("(float4)(x - 2.5f, 1000 + x, -7, y)", [X - 2.5, 1000 + X, 0 * X - 7, Y]),
}
INTEGERS = {
    "int": ("2147483647 - 700000001 * (x / 2) - y", (2147483647 - 700000001 * (X // 2) - Y).astype(np.int32)),
    "uint": ("4294967295u - 600000001u * x - y", (4294967295 - 600000001 * X - Y).astype(np.uint32)),
}
IDS = (X * 300_000_001 + Y - 1_000_000_000).astype(np.int32)


def stage(result, expression, inputs=""):
    Path("f.cl").write_text(f"stage {result} f({inputs}int x, int y) {{ return {expression}; }}")
    return "f.cl"


def read(path):
    return np.load(path) if path.endswith(".npy") else tifffile.imread(path)


def assert_same(actual, expected):
    assert (actual.dtype, actual.tolist()) == (expected.dtype, expected.tolist())


@pytest.mark.parametrize("result", FIELDS)
def test_a_stages_data_is_written_whole_and_read_back(cleave, result):
    expression, channels = FIELDS[result]
    expected = np.dstack(channels).astype(np.float32)
    for name in ("o.npy", "o.tif", "o.exr"):
        cleave.run("render", stage(result, expression), *SIZE, "-o", name)
    assert_same(read("o.npy"), expected)
    assert_same(read("o.tif"), expected)
    with tifffile.TiffFile("o.tif") as file:
        (page,) = file.pages
        assert page.photometric == tifffile.PHOTOMETRIC.MINISBLACK
        assert page.extrasamples == (0,) * (len(channels) - 1)
    for name in ("o.tif", "o.exr"):
        assert_same(cleave.render("copy", "-i", name), expected)


@pytest.mark.parametrize(("shape", "axes"), [((5, 7, 2), None), ((3, 5, 7, 2), None), ((3, 5, 7, 3), "NHWD")])
def test_arrays_of_data_pass_through_tiff(cleave, shape, axes):
    data = noise(*shape, low=-9, high=9)
    options = ["--axes", axes] if axes else []
    cleave.run("render", "copy", "-i", save("in.npy", data), *options, "-o", "o.tif")
    assert_same(read("o.tif"), data)
    assert_same(cleave.render("copy", "-i", "o.tif"), data)


def test_numbered_files_of_data_become_a_stack(cleave):
    data = noise(3, 5, 7, 4, low=-9, high=9)
    cleave.run("render", "copy", "-i", save("in.npy", data), "--axes", "NHWD", "-o", "%d.exr")
    assert_same(cleave.render("copy", "-i", "%d.exr"), data)

    cleave.run("render", "copy", "-i", "in.npy", "--page", 1, "-o", "3.exr")
    message = cleave.run("render", "copy", "-i", "%d.exr", "-o", "o.npy", status=1).stderr
    assert "3.exr: it has colour, and the first frame 4 channels of data" in message


@pytest.mark.parametrize(
    ("axes", "options"),
    [
        ("HWD", {"planarconfig": "contig"}),
        ("HWD", {}),
        ("DHW", {"planarconfig": "separate"}),
        ("DHW", {"metadata": None}),
    ],
    ids=["samples", "rows_as_pages", "planar", "pages"],
)
def test_axes_make_another_programs_tiff_data(cleave, axes, options):
    data = noise(5, 7, 2, low=-9, high=9)
    stored = data if axes == "HWD" else data.transpose(2, 0, 1)
    tifffile.imwrite("in.tif", stored, photometric="minisblack", **options)
    assert_same(cleave.render("copy", "-i", "in.tif"), stored)
    assert_same(cleave.render("copy", "-i", "in.tif", "--axes", axes), data)
    assert_same(cleave.render("copy", "-i", "in.tif", "--axes", axes, "--channel", "y"), data[..., 1])


def test_wide_data_comes_back(cleave):
    data = 1e9 + np.arange(5 * 7 * 4).reshape(5, 7, 4) / 256
    for name in ("o.npy", "o.tif"):
        cleave.run("render", "copy", "-i", save("in.npy", data), "--axes", "HWD", "-o", name)
        assert_same(read(name), data)


def test_a_tiff_keeps_the_numbers_that_come_from_a_photograph(cleave):
    mask = noise_bytes(5, 7)
    command = ["-i", save("mask.png", mask), "-o", "o.tif"]
    cleave.run("render", stage("float2", "(float2)(-255 * value_at(in, x, y), x)", "Image in, "), *command)
    assert_close(read("o.tif"), np.dstack([-1.0 * mask, X]), 1e-4)
    cleave.run("render", stage("int", "(int)round(255 * value_at(in, x, y)) - 9", "Image in, "), *command)
    assert_same(read("o.tif"), mask.astype(np.int32) - 9)


def test_outputs_that_would_spoil_data_refuse_it(cleave):
    command = ["render", "copy", "-i", save("in.npy", noise(5, 7, 2))]
    assert "cannot hold 2 channels of data" in cleave.error(*command, "-o", "o.pfm")
    assert "half floats would round" in cleave.error(*command, "--depth", 16, "-o", "o.exr")


@pytest.mark.parametrize("result", INTEGERS)
def test_a_stages_integers_are_exact(cleave, result):
    expression, expected = INTEGERS[result]
    for name in ("o.npy", "o.tif"):
        cleave.run("render", stage(result, expression), *SIZE, "-o", name)
        assert_same(read(name), expected)
    cleave.run("render", stage(result, expression), *SIZE, "-o", "o.exr")
    assert_same(cleave.render(stage(result, f"{result}_at(in, x, y)", "Image in, "), "-i", "o.exr"), expected)


def test_a_stack_of_integers_keeps_its_axes(cleave):
    counts = noise_bytes(3, 2, 5, 7).astype(np.float32)
    tifffile.imwrite("in.tif", counts, ome=True, metadata={"axes": "TCYX"})
    path = stage("int", "-2000000001 + (int)value_at(in, x, y)", "Image in, ")
    for name in ("o.npy", "o.tif"):
        cleave.run("render", path, "-i", "in.tif", "-o", name)
        assert_same(read(name), counts.astype(np.int32) - 2000000001)


@pytest.mark.parametrize("ids", [IDS, (X + Y + 2_000_000_001).astype(np.int32)], ids=["rounded", "shifted"])
def test_int_at_reads_a_files_own_integers(cleave, ids):
    tifffile.imwrite("in.tif", ids, tile=(16, 16))
    path = stage("int", "int_at(in, x, y) + 1", "Image in, ")
    for name in (save("in.npy", ids), "in.tif"):
        assert_same(cleave.render(path, "-i", name), ids + 1)


def test_floats_still_refuse_to_round_integers(cleave):
    message = cleave.run("render", "copy", "-i", save("in.npy", IDS), "-o", "o.npy", status=1).stderr
    assert "--depth 32 writes them rounded" in message


def test_integers_are_never_rounded_silently(cleave):
    same = stage("int", "int_at(in, x, y)", "Image in, ")
    ids = np.int32([[1, 2**24 + 1, 2**28 + 7]])
    Path("early.toml").write_text(f'format = 1\n[[stage]]\nuse = "{same}"\ninputs = ["input[-1]"]')
    assert_same(cleave.render("early.toml", "-i", save("in.npy", ids)), ids)
    stack = save("stack.npy", np.tile(ids, (5, 5, 2)))
    assert "choose one plane" in cleave.error("render", same, "-i", stack, "-o", "o.npy")


def test_labels_keep_their_numbers_at_a_chosen_depth(cleave):
    mask = save("mask.npy", np.float32(np.indices((1, 600))[1] % 2))
    cleave.run("render", "label", "-i", mask, "--depth", 16, "-o", "o.tif")
    assert read("o.tif")[0, 1::2].tolist() == list(range(1, 301))
    assert "from 0 to 300" in cleave.error("render", "label", "-i", mask, "--depth", 8, "-o", "o.png")
