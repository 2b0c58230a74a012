"""Pictures, arrays and tables as other programs write them, with those programs as judges."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from support.pictures import assert_close, load, noise, noise_bytes, save, to_bytes
from support.program import not_under_sanitizers


def as_rgba(picture):
    return np.asarray(picture.convert("RGBA"))


def exif(orientation, order):
    start = b"Exif\0\0" + (b"II*\0" if order == "<" else b"MM\0*")
    return start + struct.pack(f"{order}IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)


def convert_all(cleave, folder, output):
    """One run for many files keeps the tests quick."""
    Path("out").mkdir()
    return cleave.run("render", "image", "--each", folder, "-o", f"out/{{name}}.{output}")


def test_every_orientation_in_both_byte_orders(cleave):
    Path("in").mkdir()
    picture = Image.fromarray(noise_bytes(6, 9, 3))
    for orientation in range(1, 9):
        for name, order in (("little.jpg", "<"), ("big.jpg", ">"), ("chunk.png", ">")):
            picture.save(f"in/{orientation}{name}", exif=exif(orientation, order), quality=100, subsampling=0)
    convert_all(cleave, "in", "png")
    for path in Path("in").iterdir():
        expected = as_rgba(ImageOps.exif_transpose(Image.open(path)))
        assert_close(load(f"out/{path.stem}.png"), expected, 3)


@pytest.mark.parametrize("orientation, order", [(6, "<"), (7, ">")])
def test_a_webp_is_upright(cleave, orientation, order):
    Image.fromarray(noise_bytes(6, 9, 3)).save("in.webp", exif=exif(orientation, order), lossless=True)
    expected = as_rgba(ImageOps.exif_transpose(Image.open("in.webp")))
    assert expected.shape[:2] == (9, 6)
    assert_close(cleave.render("in.webp") * 255, expected, 0.01)


def test_every_kind_of_picture_reads_as_pillow_reads_it(cleave):
    Path("in").mkdir()
    colour = Image.fromarray(noise_bytes(10, 7, 4))
    kinds = {"png": "1 L LA P RGB RGBA", "tif": "1 L LA P RGB RGBA CMYK", "bmp": "P RGB", "tga": "L RGBA"}
    for extension, modes in (kinds | {"jpg": "L CMYK", "gif": "P", "ppm": "RGB"}).items():
        for mode in modes.split():
            colour.convert(mode).save(f"in/{mode}-{extension}.{extension}")
    convert_all(cleave, "in", "png")
    for path in Path("in").iterdir():
        actual, expected = as_rgba(Image.open(f"out/{path.stem}.png")), as_rgba(Image.open(path))
        assert np.abs(actual.astype(int) - expected).max() <= (3 if path.suffix == ".jpg" else 1), path


@pytest.mark.slow
def test_published_photographs_are_upright(cleave, sample):
    for orientation in (3, 5, 8):
        path = sample(f"exif/Landscape_{orientation}.jpg")
        expected = as_rgba(ImageOps.exif_transpose(Image.open(path)))
        assert np.abs(cleave.render("image", "-i", path) * 255 - expected).mean() < 1


def test_arrays_and_tables_as_numpy_writes_them(cleave):
    Path("in").mkdir()
    grid = np.round(noise(5, 6, high=100))
    for dtype in ["i1", "u1", "<i2", ">u2", ">i4", "<u4", "<i8", ">u8", "<f2", ">f4", ">f8", "longdouble"]:
        np.save(f"in/{dtype}.npy", np.asfortranarray(grid.astype(dtype)))
    for version in (2, 3):
        with open(f"in/version{version}.npy", "wb") as file:
            np.lib.format.write_array(file, grid, (version, 0))
    np.savetxt("in/plain.txt", grid)
    np.savetxt("in/aligned.txt", grid, "%8.2f", header="a b c d e f", footer="the end")
    np.savetxt("in/commas.csv", grid, "%d", ",", header="a,b,c,d,e,f", comments="")
    convert_all(cleave, "in", "npy")
    for path in Path("in").iterdir():
        assert np.array_equal(load(f"out/{path.stem}.npy"), grid), path


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, options, part, said",
    [
        ("co2.csv", {"delimiter": ",", "skip_header": 1}, np.s_[:, 1:], "column 1 (date) as dates"),
        ("sunspots.csv", {"delimiter": ",", "skip_header": 1}, np.s_[:, 1:], "column 1 (YEAR) as dates"),
        ("sunspots_yearly.dat", {}, np.s_[:, 1:], "column 1 as the index"),
        ("volcano_header.csv", {"delimiter": ",", "skip_header": 1}, np.s_[:], "61 columns as a grid"),
        ("mt_bruno_elevation.csv", {"delimiter": ","}, np.s_[1:, 1:], "line 1 as the header"),
    ],
)
def test_published_tables(cleave, sample, name, options, part, said):
    path = sample(f"grids/{name}")
    assert said in cleave.run("render", "image", "-i", path, "-o", "out.npy").stderr
    assert_close(load("out.npy"), np.genfromtxt(path, **options)[part].astype(np.float32))


def test_options_reach_the_readers(cleave):
    Path("t.csv").write_text("1;2;3\n4;5,5;6\n7;-9;9\n")
    options = ["--header", "none", "--column", "2", "--decimal", "comma", "--missing", "-9"]
    assert_close(cleave.render("image", "-i", "t.csv", *options), np.array([[2], [5.5], [np.nan]]))
    assert_close(
        cleave.render("t.csv", "--header", 2, "--index", "4", "--stage", "input"), np.array([[-9, 9]])
    )
    colour = noise_bytes(4, 5, 3)
    green = cleave.render("image", "-i", save("c.png", colour), "--channel", "green", to="g.png")
    assert_close(green, colour[..., 1])


def test_a_table_may_come_through_a_pipe(cleave):
    cleave.run("render", "image", "-i", "/dev/stdin", "-o", "out.npy", input="5,1\n2,7\n")
    assert load("out.npy").tolist() == [[5, 1], [2, 7]]


def test_jpeg_and_hdr_output(cleave):
    ramp = np.linspace(0, 1, 32 * 24 * 3, dtype=np.float32).reshape(24, 32, 3)
    assert_close(cleave.render("image", "-i", save("r.npy", ramp), to="out.jpg"), to_bytes(ramp), 3)
    cleave.run("render", "image", "-i", save("bright.npy", 50 * ramp), "-o", "out.hdr")
    assert_close(cleave.render("image", "-i", "out.hdr")[..., :3], 50 * ramp, 0.13)


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["split", "fused"])
def test_a_missing_value_is_a_gap_of_its_own_size(cleave, variant):
    grid = noise(24, 24)
    grid[0, :2] = 0, 1
    command = ["field", "--size", "96x96", "--variant", variant, "-i"]
    whole = cleave.render(*command, save("whole.npy", grid))
    grid[12, 12] = np.nan
    holed = cleave.render(*command, save("holed.npy", grid))
    assert np.array_equal(holed[..., 3], np.kron(np.isfinite(grid), np.ones((4, 4))))
    reach = np.s_[41:59, 41:59]  # two cells of four pixels for cubic, and one pixel for average
    holed[reach] = whole[reach]
    assert_close(holed, whole, 1 / 255)


@pytest.mark.parametrize(
    "background, centre, said",
    [(np.nan, np.nan, "warning: every value is missing"), (7, 7, "every value is 7"), (-3e38, 5, "")],
)
def test_degenerate_grids_draw_sensibly(cleave, background, centre, said):
    grid = np.full((9, 9), background, np.float32)
    grid[4, 4] = centre
    result = cleave.run("render", "colormap", "-i", save("g.npy", grid), "--set", "map=gray", "-o", "g.png")
    assert said in result.stderr
    picture = load("g.png")
    assert picture[0, 0].tolist() == [0, 0, 0, 0 if np.isnan(background) else 255]
    assert picture[4, 4, 0] == (255 if centre > background else 0)


@not_under_sanitizers("no program starts within this limit")
def test_a_huge_file_is_refused_by_its_header(cleave):
    header = {"descr": "|u1", "fortran_order": False, "shape": (50_000, 50_000)}
    with open("huge.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        file.truncate(2_500_000_128)
    # With no room to read it into, only the header can have been the cause.
    limit = [
        "prlimit",
        "--data=1000000000",
        *cleave.command("render", "image", "-i", "huge.npy", "-o", "o.png"),
    ]
    assert "50000x50000, is over the limit" in subprocess.run(limit, stderr=subprocess.PIPE, text=True).stderr
