"""TIFF, with tifffile as the judge."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from support.pictures import assert_close, load, noise, noise_bytes


def as_loaded(array):
    """Unsigned samples of 8 and 16 bits are pictures, and others keep their values."""
    is_picture = array.dtype in (np.uint8, np.uint16)
    return (array / (np.iinfo(array.dtype).max if is_picture else 1)).astype(np.float32)


def stack(*shape):
    return noise(*shape, 6, 7, high=60000).astype(np.uint16)


def test_every_depth_and_layout(cleave):
    layouts = {
        "strips": {"rowsperstrip": 7},
        "tiles": {"tile": (16, 32)},
        "deflate": {"compression": "zlib", "tile": (16, 16)},
        "big": {"bigtiff": True, "byteorder": ">"},
    }
    Path("in").mkdir()
    expected = {}
    for dtype in ["u1", "i1", "u2", "i2", "u4", "i4", "f2", "f4", "f8"]:
        values = noise(35, 50, 3, low=0 if dtype[0] == "u" else -120, high=120).astype(dtype)
        for name, layout in layouts.items():
            tifffile.imwrite(f"in/{dtype}{name}grey.tif", values[..., 0], **layout)
            tifffile.imwrite(f"in/{dtype}{name}rgb.tif", values, photometric="rgb", **layout)
            planes = values.transpose(2, 0, 1)
            tifffile.imwrite(
                f"in/{dtype}{name}planes.tif", planes, photometric="rgb", planarconfig=2, **layout
            )
        expected[dtype] = as_loaded(values)
    cleave.run("render", "image", "--each", "in", "-o", "{name}.npy")
    for path in Path("in").iterdir():
        actual, colour = load(f"{path.stem}.npy"), expected[path.stem[:2]]
        assert_close(*((actual, colour[..., 0]) if "grey" in path.stem else (actual[..., :3], colour)), 1e-7)


def test_compressions_and_oddities(cleave):
    Path("in").mkdir()
    ramp = np.linspace(0, 255, 32 * 48 * 3).reshape(32, 48, 3).astype(np.uint8)
    for compression in ("tiff_lzw", "packbits"):
        Image.fromarray(ramp).save(f"in/{compression}.tif", compression=compression)
    Image.fromarray(ramp).convert("YCbCr").save("in/jpeg.tif", compression="jpeg", quality=98)
    tifffile.imwrite("in/predicted.tif", ramp, compression="zlib", predictor=True)
    tifffile.imwrite("in/turned.tif", np.rot90(ramp), extratags=[(274, "H", 1, 6)])
    half = np.dstack([ramp // 2, np.full((32, 48), 128, np.uint8)])
    tifffile.imwrite("in/premultiplied.tif", half, extrasamples=["assocalpha"])
    with tifffile.TiffWriter("in/pyramid.tif") as writer:
        writer.write(ramp)
        writer.write(ramp[::2, ::2], subfiletype=1)
    cleave.run("render", "image", "--each", "in", "-o", "{name}.png")
    for path in Path("in").iterdir():
        assert_close(load(f"{path.stem}.png")[..., :3], ramp, 3)

    tifffile.imwrite("white.tif", ramp[..., 0], photometric="miniswhite")
    assert_close(cleave.render("image", "-i", "white.tif", to="w.png"), 255 - ramp[..., 0])


def test_channels_go_by_name_and_bands_by_number(cleave):
    planes = stack(2)
    metadata = {"axes": "CYX", "Channel": {"Name": ["DAPI", "GFP"]}}
    tifffile.imwrite("s.ome.tif", planes, metadata=metadata)
    assert_close(cleave.render("image", "-i", "s.ome.tif", "--channel", "gfp"), as_loaded(planes[1]))
    command = ["render", "image", "-i", "s.ome.tif", "-o", "o.png"]
    assert "choose from 1 (DAPI), 2 (GFP)" in cleave.error(*command, "--channel", "RFP")
    assert "s.ome.tif: it has no page 2; it has 1" in cleave.error(*command, "--page", 2)

    bands = noise(5, 6, 7)
    for planar, stored in (("separate", bands), ("contig", bands.transpose(1, 2, 0))):
        tifffile.imwrite("b.tif", stored, photometric="minisblack", planarconfig=planar)
        assert_close(cleave.render("image", "-i", "b.tif", "--channel", 4), bands[3])


@pytest.mark.slow
@pytest.mark.parametrize("extras", [["unspecified"], ["unassalpha", "unspecified"]])
def test_bands_beyond_the_colours(cleave, extras):
    bands = noise_bytes(6, 7, 3 + len(extras))
    for planar, stored in (("contig", bands), ("separate", bands.transpose(2, 0, 1))):
        tifffile.imwrite("b.tif", stored, photometric="rgb", extrasamples=extras, planarconfig=planar)
        for channel, index in (("green", 1), (bands.shape[2], -1)):
            actual = cleave.render("image", "-i", "b.tif", "--channel", channel)
            assert_close(actual, as_loaded(bands[..., index]), 1e-7)
        assert f"colour channels of {bands.shape[2]}" in cleave.run("render", "b.tif", "-o", "o.npy").stderr
        assert_close(load("o.npy"), as_loaded(bands), 1e-7)
    cleave.run("render", "b.tif", "-o", "o.tif")
    with tifffile.TiffFile("o.tif") as file:
        assert_close(file.asarray(), stored)
        assert [
            extra.name.lower() for extra in map(tifffile.EXTRASAMPLE, file.pages[0].extrasamples)
        ] == extras
    assert_close(cleave.render("b.tif", to="o.png")[..., : len(extras) + 2], bands[..., :-1])


def test_a_gap_in_a_late_page_gives_every_page_alpha(cleave):
    planes = stack(4) | 1
    planes[2, 3, 3] = 0
    tifffile.imwrite("s.tif", planes, photometric="minisblack")
    cleave.run("render", "image", "-i", "s.tif", "--missing=0", "-o", "o.tif")
    assert_close(tifffile.imread("o.tif"), np.stack([planes, 65535 * (planes > 0)], axis=-1))
    assert not list(Path().glob(".cleave*"))


def test_output_keeps_depth(cleave):
    Path("in").mkdir()
    arrays = {"bytes": noise_bytes(5, 6, 3), "alpha": noise_bytes(5, 6, 4), "words": stack()}
    arrays |= {"floats": noise(5, 6, low=-900, high=900)}
    for name, array in arrays.items():
        tifffile.imwrite(f"in/{name}.tif", array)
    cleave.run("render", "image", "--each", "in", "-o", "{name}.tif")
    for name, array in arrays.items():
        written = tifffile.imread(f"{name}.tif")
        assert written.dtype == array.dtype
        assert_close(written, array)
    cleave.run("render", "image", "-i", "in/bytes.tif", "--depth", 32, "-o", "deep.tif")
    assert_close(tifffile.imread("deep.tif"), as_loaded(arrays["bytes"]))


@pytest.mark.parametrize(
    "options, unit, per_unit",
    [
        ({"resolution": (300, 300), "resolutionunit": "centimeter"}, "CENTIMETER", 300),
        ({"imagej": True, "resolution": (4, 4), "metadata": {"unit": "um"}}, "um", 4),
        ({"ome": True, "metadata": {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5}}, "micron", 2),
    ],
)
def test_output_keeps_pixel_size_through_resampling(cleave, options, unit, per_unit):
    tifffile.imwrite("in.tif", stack(), **options)
    cleave.run("render", "image", "-i", "in.tif", "--size", "14x6", "-o", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        tags = file.pages[0].tags
        assert [np.divide(*tags[f"{axis}Resolution"].value) for axis in "XY"] == [2 * per_unit, per_unit]
        assert (file.imagej_metadata["unit"] if file.is_imagej else tags["ResolutionUnit"].value.name) == unit


def test_a_map_keeps_its_place_and_its_holes(cleave):
    heights = np.array([[100, -32768, 300], [-5, 0, 8000]], np.int16)
    place = {33550: (30.0, 30.0, 0.0), 33922: (0.0, 0.0, 0.0, 5e5, 4e6, 0.0)}
    keys = (1, 1, 0, 1, 3072, 0, 1, 32633)
    tags = [(number, "d", len(values), values) for number, values in place.items()]
    tags += [(34735, "H", len(keys), keys), (34737, "s", 0, "UTM|"), (42113, "s", 0, "-32768")]
    tifffile.imwrite("map.tif", heights, extratags=tags)
    cleave.run("render", "image", "-i", "map.tif", "-o", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert_close(file.asarray(), np.where(heights == -32768, np.nan, heights))
        kept = place | {34735: keys, 34737: "UTM|", 42113: "nan"}
        assert {number: file.pages[0].tags[number].value for number in kept} == kept


def test_integer_bands_keep_their_mark_for_no_data(cleave):
    Path("in").mkdir()
    bands = stack(5) | 1
    bands[1, 2, 3] = 0
    for name, array in {"bands": bands, "grey": bands[1]}.items():
        layout = {"planarconfig": "separate"} if array.ndim == 3 else {}
        tifffile.imwrite(f"in/{name}.tif", array, metadata=None, extratags=[(42113, "s", 0, "0")], **layout)
    cleave.run("render", "copy", "--each", "in", "-o", "{name}.tif")
    for name in ("bands", "grey"):
        with tifffile.TiffFile(f"{name}.tif") as file:
            assert len(file.pages) == 1 and file.pages[0].tags[42113].value == "0"
            assert_close(file.asarray(), tifffile.imread(f"in/{name}.tif"))

    # The least value becomes black, which must not pass for a gap.
    cleave.run("render", "levels", "-i", "in/grey.tif", "-o", "o.tif")
    assert np.argwhere(tifffile.imread("o.tif") == 0).tolist() == [[2, 3]]


def test_damaged_and_oversized_files_are_refused(cleave):
    command = ["render", "image", "-i", "bad.tif", "-o", "out.png"]
    tifffile.imwrite("bad.tif", noise(64, 64))
    whole = Path("bad.tif").read_bytes()
    with tifffile.TiffFile("bad.tif", mode="r+b") as file:
        for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
            file.pages[0].tags[tag].overwrite(60000)
    assert "bad.tif: its size, 60000x60000, is over the limit" in cleave.error(*command)
    for length in (6, 40, len(whole) - 100):
        Path("bad.tif").write_bytes(whole[:length])
        assert "bad.tif: it is truncated, damaged" in cleave.error(*command)
    tifffile.imwrite("bad.tif", noise(4, 4).astype(complex))
    assert "complex numbers" in cleave.error(*command)
