"""Stacks and wide numbers, between TIFF and .npy, with tifffile and NumPy as judges."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from scipy.ndimage import maximum_filter
from support.pictures import assert_close, load, noise, noise_bytes, save

GREY = {"photometric": "minisblack"}
CELLS = {"axes": "TZCYX", "spacing": 2.5, "unit": "um", "finterval": 0.5}


def planes(*shape):
    return noise(*shape, 6, 7, high=60000).astype(np.uint16)


def series_of(path):
    with tifffile.TiffFile(path) as file:
        (series,) = file.series
        return series.kind, series.axes, series.asarray()


def imagej_facts(path):
    with tifffile.TiffFile(path) as file:
        return file.imagej_metadata


def write_cells(name="cells.tif", **facts):
    cells = planes(3, 4, 2)
    tifffile.imwrite(name, cells, imagej=True, resolution=(4, 4), metadata=CELLS | facts)
    return cells


def test_pages_of_several_sizes_are_picked_and_never_dropped(cleave):
    pages = [noise_bytes(8, 12), noise_bytes(12, 8, 3), noise_bytes(8, 12)[::-1]]
    with tifffile.TiffWriter("scans.tif") as file:
        for page in pages:
            file.write(page, metadata=None)
    command = ["render", "copy", "-i", "scans.tif", "-o", "o.tif"]
    assert "differ in size, as 12x8 and 8x12" in cleave.run(*command, status=1).stderr
    for number, page in enumerate(pages, 1):
        cleave.run(*command, "--page", number)
        assert_close(tifffile.imread("o.tif"), page)
    assert "it has 3" in cleave.run(*command, "--page", 4, status=1).stderr

    with tifffile.TiffWriter("scans.tif") as file:
        file.write(pages[0])
        file.write(pages[0][::4, ::4])
    cleave.run(*command)
    assert_close(tifffile.imread("o.tif"), pages[0])


def test_every_kind_of_tiff_stack_comes_back_whole(cleave):
    Path("in").mkdir()
    tables = [np.roll(noise_bytes(3, 256), shift) for shift in (0, 1)]
    write_cells("in/cells.tif", mode="composite", Labels=[f"plane µ{i}" for i in range(24)], LUTs=tables)
    ome = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2.0, "TimeIncrement": 40.0}
    ome |= {"PhysicalSizeZUnit": "nm", "TimeIncrementUnit": "ms"}
    names = {"Channel": {"Name": ["DAPI", "<GFP>"]}}
    shaped = {"axes": "CZYX", "spacing": 3, "unit": "mm", "sample": {"id": 7}} | names
    kinds = {
        "one_page": (planes(5, 2), {"imagej": True, "truncate": True, "byteorder": ">"}),
        "film": (noise_bytes(5, 6, 7, 3), {"imagej": True, "metadata": {"axes": "TYXS"}}),
        "ome": (planes(2, 3, 5), {"ome": True, "metadata": {"axes": "CTZYX"} | ome | names}),
        "ome_rgb": (noise_bytes(2, 6, 7, 3), {"ome": True, "metadata": {"axes": "ZYXS"}}),
        "shaped": (noise(2, 5, 6, 7), {"metadata": shaped}),
        "unnamed": (planes(2, 5), {}),
        "last_one": (planes(5)[..., None], GREY),
        "pages": (planes(5), {"metadata": None}),
        "bands": (noise(6, 7, 5), {"planarconfig": "contig", "metadata": None} | GREY),
        "rows_as_pages": (noise(3, 6, 7, 2), {"metadata": {"axes": "TYXC"}}),
        "band_planes": (planes(2, 5), {"planarconfig": "separate"} | GREY),
        "planar_rgb": (noise_bytes(2, 3, 6, 7), {"photometric": "rgb", "planarconfig": "separate"}),
        "three_planes": (noise(3, 6, 7), {"photometric": "rgb", "planarconfig": "separate"}),
        "four_slices": (
            noise(4, 6, 7),
            {"photometric": "rgb", "planarconfig": 2, "metadata": {"axes": "ZYX"}},
        ),
    }
    for name, (array, options) in kinds.items():
        tifffile.imwrite(f"in/{name}.tif", array, **options)
    cleave.run("render", "image", "--each", "in", "-o", "{name}.tif")
    for path in Path("in").iterdir():
        (*form, given), (*written_form, written) = series_of(path), series_of(path.name)
        assert (written_form, written.dtype) == (form, given.dtype), path
        assert_close(written, given)

    np.testing.assert_equal(imagej_facts("cells.tif"), imagej_facts("in/cells.tif"))
    with tifffile.TiffFile("ome.tif") as file:
        pixels = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
        assert {key: pixels[key] for key in ome} == ome
        assert [channel["Name"] for channel in pixels["Channel"]] == ["DAPI", "<GFP>"]
    with tifffile.TiffFile("shaped.tif") as file:
        assert file.shaped_metadata[0] == shaped | {"shape": [2, 5, 6, 7]}


def test_the_positions_in_an_ome_file_are_all_kept(cleave):
    positions = planes(3, 2)
    with tifffile.TiffWriter("in.ome.tif") as writer:
        for position in positions:
            writer.write(position, metadata={"axes": "CYX"})
    cleave.run("render", "image", "-i", "in.ome.tif", "-o", "o.tif")
    assert series_of("o.tif")[1] == "RCYX"
    assert_close(tifffile.imread("o.tif"), positions)


def test_a_maps_bands_keep_their_names(cleave):
    bands = noise(40, 20, 5)
    names = '<GDALMetadata><Item name="DESCRIPTION" sample="3" role="description">nir</Item></GDALMetadata>'
    layout = {"planarconfig": "contig", "tile": (16, 16), "compression": "zlib", "metadata": None}
    tifffile.imwrite("map.tif", bands, extratags=[(42112, "s", 0, names)], **layout, **GREY)
    cleave.run("render", "image", "-i", "map.tif", "-o", "o.tif")
    assert_close(tifffile.imread("o.tif"), bands)
    assert_close(cleave.render("image", "-i", "o.tif", "--channel", "nir"), bands[..., 3])


def test_each_plane_is_filtered_alone(cleave):
    cells = write_cells() / 65535
    dilated = cleave.render("dilate", "-i", "cells.tif")
    assert_close(dilated, maximum_filter(cells, (1, 1, 1, 3, 3)), 1e-6)


@pytest.mark.parametrize("axes", ["YXC", "YXD"])
def test_one_range_covers_every_channel(cleave, axes):
    bands = noise(5, 6, 2) * [10, 1000]
    expected = (bands - bands.min()) / np.ptp(bands)
    assert_close(cleave.render("levels", "-i", save("bands.npy", bands), "--axes", axes), expected, 1e-6)


@pytest.mark.slow
def test_a_part_keeps_axes_that_are_true(cleave):
    cells = write_cells(Labels=[str(i) for i in range(24)])
    parts = [
        (["--channel", 2], "TZYX", cells[:, :, 1]),
        (["--page", 6], "CYX", cells[1, 1]),
        (["--start", 4], "TZCYX", cells[1:]),
        (["--start", 3, "--frames", 2], "ICYX", cells.reshape(12, 2, 6, 7)[3:5]),
        (["--start", 5, "--frames", 2, "--channel", 1], "ZYX", cells[1, 1:3, 0]),
    ]
    for options, axes, expected in parts:
        cleave.run("render", "image", "-i", "cells.tif", *options, "-o", "o.tif")
        assert series_of("o.tif")[1] == axes
        assert_close(tifffile.imread("o.tif"), expected)
    facts = imagej_facts("o.tif")
    assert (facts["spacing"], facts["unit"], facts["Labels"]) == (2.5, "um", ["10", "12"])


def test_arrays_keep_their_shapes(cleave):
    Path("in").mkdir()
    shapes = [(5, 6, 8), (1, 6, 8), (6, 8, 2), (5, 6, 8, 1), (5, 6, 8, 2), (2, 6, 8, 4), (2, 3, 2, 6, 8)]
    arrays = {"x".join(map(str, shape)): noise(*shape) for shape in shapes}
    arrays["fortran"] = np.asfortranarray(noise(5, 6, 8))
    for name, array in arrays.items():
        save(f"in/{name}.npy", array)
    cleave.run("render", "image", "--each", "in", "-o", "{name}.npy")
    cleave.run("render", "image", "--each", "in", "--depth", 32, "-o", "{name}.tif")
    for name, array in arrays.items():
        assert_close(load(f"{name}.npy"), array)
        assert_close(tifffile.imread(f"{name}.tif"), array)
    with tifffile.TiffFile("5x6x8.tif") as stack, tifffile.TiffFile("6x8x2.tif") as bands:
        assert (len(stack.pages), bands.pages[0].extrasamples) == (5, (0,))


def test_axes_say_what_the_dimensions_are(cleave):
    array = noise(5, 6, 4)
    command = ["dilate", "-i", save("a.npy", array), "--axes"]
    dilated = maximum_filter(array, (3, 3, 1))
    assert_close(cleave.render(*command, "YXC"), dilated, 1e-6)
    cleave.run("render", *command, "YXT", "--depth", 32, "-o", "o.tif")
    assert series_of("o.tif")[:2] == ("imagej", "TYX")
    assert_close(tifffile.imread("o.tif"), dilated.transpose(2, 0, 1), 1e-6)

    tifffile.imwrite("pages.tif", planes(2), metadata=None)
    cleave.run("render", "image", "-i", "pages.tif", "--axes", "CYX", "-o", "o.tif")
    assert series_of("o.tif")[1] == "CYX"


def test_no_output_keeps_just_one_plane_unasked(cleave):
    cells = write_cells()
    command = ["render", "image", "-i", "cells.tif"]
    assert "pick one with --channel" in cleave.run(*command, "-o", "%d.png", status=1).stderr
    assert "pick one with --page" in cleave.run(*command, "--channel", 2, "-o", "o.png", status=1).stderr
    assert not list(Path().glob("*.png"))
    assert_close(cleave.render(*command[1:], "--channel", 2, "--page", 6, to="o.png"), cells[1, 1, 1])


def test_numbered_files_and_a_stack_become_each_other(cleave):
    cells = write_cells().reshape(12, 2, 6, 7)
    cleave.run("render", "image", "-i", "cells.tif", "--start", 9, "-o", "%d.tif")
    assert_close(tifffile.imread("10.tif"), cells[10])
    cleave.run("render", "image", "-i", "%d.tif", "-o", "o.tif")
    assert_close(tifffile.imread("o.tif"), cells[9:])
    write_cells("8.tif")
    assert "8.tif: it holds 12 frames" in cleave.error("render", "image", "-i", "%d.tif", "-o", "o.tif")


def test_wide_numbers_come_back(cleave):
    Path("in").mkdir()
    steps = np.arange(5 * 6 * 8).reshape(5, 6, 8)
    exact = {"ids": (steps * 1001 + 20_000_001).astype(np.int32), "stamps": steps[0] * 1001 + 2**60 + 1}
    near = {"offset": 1e9 + steps / 256 + 0.1, "huge": (steps - 100) * 1e300, "tiny": (steps[0] + 1) * 1e-42}
    for name, array in (exact | near).items():
        save(f"in/{name}.npy", array)
        tifffile.imwrite(f"in/{name}_tif.tif", array)
    for suffix, read in ((".npy", np.load), (".tif", tifffile.imread)):
        cleave.run("render", "copy", "--each", "in", "-o", "{name}" + suffix)
        for source in ("", "_tif"):
            for name, array in exact.items():
                assert read(name + source + suffix).tolist() == array.tolist()
            for name, array in near.items():
                assert_close(read(name + source + suffix), array, np.ptp(array) * 1e-6)


def test_wide_numbers_give_the_picture_of_plain_ones(cleave):
    Path("in").mkdir()
    plain = noise(8, 9, low=-3, high=3).astype(float)
    for name, grid in {
        "plain": plain,
        "offset": plain + 1e9,
        "huge": plain * 1e38,
        "tiny": plain * 1e-42,
    }.items():
        save(f"in/{name}.npy", grid)
    cleave.run("render", "field", "--each", "in", "--size", "36x32", "-o", "{name}.png")
    for name in ("offset", "huge", "tiny"):
        assert_close(load(f"{name}.png"), load("plain.png"), 3)
