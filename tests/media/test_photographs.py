"""A photograph's colour and metadata, with Pillow, tifffile and ExifTool as judges."""

import json
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, PngImagePlugin
from support.pictures import assert_close, load, noise_bytes
from support.profiles import D50, lookup, power, profile, seen, wide_profile, xyz

FORMATS = ("jpg", "png", "tif")
ORANGE = Image.new("RGB", (16, 16), (200, 60, 40))


GREY = profile(b"mntr", b"GRAY", b"XYZ ", wtpt=xyz(*D50), kTRC=power(1.5))
INKS = [
    (255 - 30 * c - 40 * m - 10 * y - 170 * k, 128 - 20 * c + 30 * m, 128 - 20 * c + 30 * y)
    for c, m, y, k in np.ndindex(2, 2, 2, 2)
]
PRESS = profile(b"prtr", b"CMYK", b"Lab ", wtpt=xyz(*D50), A2B0=lookup(4, INKS))


@pytest.fixture(autouse=True)
def folders(cleave):
    Path("in").mkdir()
    Path("out").mkdir()


def copy_all(cleave, extension, *options):
    return cleave.run("render", "image", "--each", "in", "-o", f"out/{{name}}.{extension}", *options).stderr


def exiftool(*arguments):
    command = ["exiftool", "-q", "-overwrite_original", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def tags_in(folder):
    """By each file's stem, and then by names such as `EXIF:Artist`."""
    listing = json.loads(exiftool("-json", "-G", "-n", "-a", folder))
    return {Path(tags["SourceFile"]).stem: tags for tags in listing}


def png_with(path, picture, **chunks):
    picture.save(path)
    file = Path(path).read_bytes()
    added = b""
    for name, data in chunks.items():
        added += struct.pack(">I", len(data)) + name.encode() + data
        added += struct.pack(">I", zlib.crc32(name.encode() + data))
    Path(path).write_bytes(file[:33] + added + file[33:])


@pytest.mark.parametrize("output", FORMATS)
def test_a_profile_travels_with_the_stored_values(cleave, output):
    long = wide_profile(fill=b"data" + noise_bytes(150_000).tobytes())  # three of a JPEG's segments
    for extension in FORMATS:
        ORANGE.save(f"in/wide-{extension}.{extension}", icc_profile=long, dpi=(300, 150))
        ORANGE.convert("L").save(f"in/grey-{extension}.{extension}", icc_profile=GREY, dpi=(300, 150))
    assert "warning" not in copy_all(cleave, output)
    for path in Path("in").iterdir():
        before, after = Image.open(path), Image.open(f"out/{path.stem}.{output}")
        assert after.info["icc_profile"] == before.info["icc_profile"], path
        assert_close(np.asarray(after.convert(before.mode)), np.asarray(before), 1)
        assert_close(np.array(after.info["dpi"], float), np.array([300, 150]), 0.02)


def test_colours_that_are_named_without_a_profile(cleave):
    png_with("in/gamma.png", Image.new("L", (4, 4), 55), gAMA=struct.pack(">I", 100_000))
    png_with("in/usual.png", ORANGE, gAMA=struct.pack(">I", 45_455))
    png_with("in/overruled.png", ORANGE, sRGB=b"\0", gAMA=struct.pack(">I", 100_000))
    png_with("in/cicp.png", ORANGE, cICP=bytes([12, 13, 0, 1]))
    p3 = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
    png_with("in/points.png", ORANGE, cHRM=p3)
    ORANGE.save("in/adobe.jpg", quality=100)
    exiftool("-n", "-ExifIFD:ColorSpace=65535", "-InteropIndex=R03", "in/adobe.jpg")
    copy_all(cleave, "png")
    expected = {"gamma": (128,) * 3, "usual": (200, 60, 40), "overruled": (200, 60, 40)}
    expected |= {"cicp": (217, 42, 23), "points": (217, 42, 23), "adobe": (231, 57, 34)}
    for name, colour in expected.items():
        assert_close(seen(f"out/{name}.png")[0, 0], np.array(colour), 2)


def test_a_bad_profile_costs_only_a_warning(cleave):
    ORANGE.save("in/cut.jpg", icc_profile=wide_profile()[:200])
    ORANGE.save("in/grey.png", icc_profile=GREY)
    ORANGE.save("in/words.tif", icc_profile=b"no profile")
    said = copy_all(cleave, "png")
    assert said.count("profile is damaged") == 2
    assert "profile is not for RGB" in said
    for path in Path("out").iterdir():
        assert "icc_profile" not in Image.open(path).info
        assert_close(seen(path), np.asarray(ORANGE), 2)


def test_cmyk_goes_through_its_profile(cleave):
    inks = noise_bytes(8, 8, 5)
    picture = Image.frombytes("CMYK", (8, 8), inks[..., :4].tobytes())
    picture.save("in/bytes.tif", icc_profile=PRESS)
    picture.save("in/lossy.jpg", icc_profile=PRESS)
    options = {"photometric": "separated", "extratags": [(34675, 7, len(PRESS), PRESS)]}
    tifffile.imwrite("in/words.tif", inks[..., :4] * np.uint16(257), **options)
    tifffile.imwrite(
        "in/alpha.tif", inks.transpose(2, 0, 1), planarconfig="separate", extrasamples=[2], **options
    )
    copy_all(cleave, "npy")
    expected = seen("in/bytes.tif")
    assert np.abs(expected.astype(int) - picture.convert("RGB")).max() > 50
    for name in ("bytes", "words", "alpha"):
        assert_close(load(f"out/{name}.npy")[..., :3] * 255, expected, 1)
    assert_close(load("out/alpha.npy")[..., 3] * 255, inks[..., 4], 0.01)
    assert_close(load("out/lossy.npy")[..., :3] * 255, seen("in/lossy.jpg"), 1)


def test_lab_in_each_of_its_encodings(cleave):
    lab = np.array([[[50.196, 0, 0], [100, 0, 0], [60, 40, -30], [60, -30, 40]]])
    expected = np.array([[[119, 119, 119], [255, 255, 255], [193, 117, 199], [106, 158, 69]]])
    for name, photometric, scale, offset, dtype in [
        ("bytes", 8, (2.55, 1, 1), 0, "u1"),
        ("words", 8, (655.35, 256, 256), 0, "u2"),
        ("icc-bytes", 9, (2.55, 1, 1), (0, 128, 128), "u1"),
        ("icc-words", 9, (652.8, 256, 256), (0, 128, 128), "u2"),
    ]:
        stored = np.round((lab + offset) * scale).astype(int).astype(dtype)
        tifffile.imwrite(f"in/{name}.tif", stored, photometric=photometric)
    copy_all(cleave, "npy")
    for path in Path("in").iterdir():
        actual = np.round(load(f"out/{path.stem}.npy")[..., :3] * 255)
        assert_close(actual[:, :2], expected[:, :2])
        assert_close(actual, expected, 1)


FACTS = {
    "Artist": "Zoë Müller",
    "Copyright": "© Zoë",
    "ImageDescription": "A harbour",
    "Make": "Acme",
    "Model": "One",
}
FACTS |= {"DateTimeOriginal": "2021:03:04 05:06:07", "LensModel": "50 mm", "ExposureTime": 0.004, "ISO": 200}
PLACES = ["-GPSLatitude=48.5", "-XMP:GPSLongitude=2.25", "-XMP:City=Secretville", "-IPTC:City=Secretville"]


def write_photographs():
    ORANGE.save("thumbnail.jpg", comment="unfiltered")
    facts = [f"-EXIF:{name}={value}" for name, value in FACTS.items()]
    for extension in FORMATS:
        ORANGE.resize((8, 4)).save(f"in/{extension}.{extension}")
    sizes = ["-EXIF:Orientation=6", "-XMP:Orientation=6", "-ExifImageWidth=8", "-XMP:ExifImageWidth=8"]
    exiftool("-n", *facts, *PLACES, *sizes, "-XMP:Subject=boats", "-IPTC:Credit=Agency", "in")
    exiftool("-ThumbnailImage<=thumbnail.jpg", "-XMP:ThumbnailImage<=thumbnail.jpg", "in/jpg.jpg")


@pytest.mark.slow_except(output="jpg")
@pytest.mark.parametrize("output", FORMATS)
def test_credits_are_kept_and_places_and_previews_are_not(cleave, output):
    write_photographs()
    copy_all(cleave, output)
    written = tags_in("out")
    assert len(written) == 3
    for name, tags in written.items():
        assert {fact: tags.get(f"EXIF:{fact}") for fact in FACTS} == FACTS, name
        assert tags["XMP:Subject"] == "boats"
        assert output == "png" or tags["IPTC:Credit"] == "Agency"
        assert Image.open(f"out/{name}.{output}").size == (4, 8)
        assert tags.get("EXIF:Orientation", 1) == 1
        unwanted = ("GPS", "City", "Thumbnail", "ExifImageWidth", "XMP:Orientation", "Warning")
        assert not [tag for tag in tags if any(word in tag for word in unwanted)]
        assert b"Secretville" not in Path(f"out/{name}.{output}").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("output", FORMATS)
def test_places_and_previews_are_kept_when_asked_for(cleave, output):
    write_photographs()
    copy_all(cleave, output, "--keep-location")
    written = tags_in("out")
    for name in FORMATS:
        tags = written[name]
        assert (tags["EXIF:GPSLatitude"], tags["XMP:GPSLongitude"], tags["XMP:City"]) == (
            48.5,
            2.25,
            "Secretville",
        )
    if output != "tif":
        assert (
            exiftool("-b", "-EXIF:ThumbnailImage", f"out/jpg.{output}") == Path("thumbnail.jpg").read_bytes()
        )


@pytest.mark.slow
def test_credits_reach_the_exif_from_xmp_iptc_and_png_text(cleave):
    date = "2021:03:04 05:06:07"
    ORANGE.save("in/xmp.jpg")
    exiftool("-XMP:Creator=Zoë", "-XMP:Rights=Hers", f"-XMP:DateCreated={date}+02:00", "in/xmp.jpg")
    ORANGE.save("in/iptc.tif")
    exiftool(
        "-By-line=Zoë",
        "-CopyrightNotice=Hers",
        f"-IPTC:DateCreated={date}",
        f"-IPTC:TimeCreated={date}",
        "in/iptc.tif",
    )
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "Zoë")
    text.add_itxt("Copyright", "Hers", zip=True)
    text.add_text("Creation Time", "Thu, 04 Mar 2021 05:06:07 +0000", zip=True)
    ORANGE.save("in/text.png", pnginfo=text)
    copy_all(cleave, "png")
    written = tags_in("out")
    for name in ("xmp", "iptc", "text"):
        assert [written[name][f"EXIF:{tag}"] for tag in ("Artist", "Copyright", "DateTimeOriginal")] == [
            "Zoë",
            "Hers",
            date,
        ]
        assert Image.open(f"out/{name}.png").text["Author"] == "Zoë"


def test_other_programs_ways_of_storing_a_profile_and_exif(cleave):
    wide, exif = wide_profile(), Image.Exif()
    exif[0x8298] = "Hers"
    block = exif.tobytes()  # it begins with the mark that belongs in a JPEG
    hexadecimal = PngImagePlugin.PngInfo()
    hexadecimal.add_text("Raw profile type exif", f"\nexif\n{len(block):8}\n{block.hex()}\n", zip=True)
    ORANGE.save("in/gimp.png", icc_profile=wide, pnginfo=hexadecimal)
    ORANGE.save("in/marked.webp", icc_profile=wide, lossless=True)
    webp = bytearray(
        Path("in/marked.webp").read_bytes()
        + b"EXIF"
        + struct.pack("<I", len(block))
        + block
        + bytes(len(block) % 2)
    )
    webp[4:8], webp[20] = struct.pack("<I", len(webp) - 8), webp[20] | 8
    Path("in/marked.webp").write_bytes(webp)
    tags = [(34675, 7, len(wide), wide), (0x8298, "s", 0, "Hers")]
    tifffile.imwrite("in/big.tif", np.asarray(ORANGE), bigtiff=True, byteorder=">", extratags=tags)
    resources = b"".join(
        struct.pack(">4sH2xI", b"8BIM", number, len(data)) + data + bytes(len(data) % 2)
        for number, data in [(1039, wide), (1058, block[6:])]
    )
    head = struct.pack(">4sH6xHIIHH4xI", b"8BPS", 1, 3, 1, 1, 8, 3, len(resources))
    Path("in/flat.psd").write_bytes(head + resources + bytes([0] * 6 + [200, 60, 40]))
    head = struct.pack(
        "<2sI4xIIiiHH40x4s52xII4x", b"BM", 142 + len(wide), 138, 124, 1, 1, 1, 24, b"DEBM", 128, len(wide)
    )
    Path("in/five.bmp").write_bytes(head + bytes([40, 60, 200, 0]) + wide)
    assert "warning" not in copy_all(cleave, "png")
    for path in Path("in").iterdir():
        written = Image.open(f"out/{path.stem}.png")
        assert (written.getpixel((0, 0))[:3], written.info["icc_profile"]) == ((200, 60, 40), wide), path
        assert path.suffix == ".bmp" or written.getexif()[0x8298] == "Hers"
        assert 0x10E not in written.getexif()  # tifffile's description of the array


def test_a_profile_is_applied_on_the_way_to_linear_light(cleave):
    corners = [
        (60 + 40 * r + 90 * g + 20 * b, 128 + 20 * (r - g), 128 + 20 * (g - b))
        for r, g, b in np.ndindex(2, 2, 2)
    ]
    scanner = profile(b"scnr", b"RGB ", b"Lab ", wtpt=xyz(*D50), A2B0=lookup(3, corners))
    for name, icc in {"tables": scanner, "curves": wide_profile(1.8)}.items():
        ORANGE.save(f"in/{name}.png", icc_profile=icc)
    copy_all(cleave, "pfm")
    for name in ("tables", "curves"):
        light = np.frombuffer(Path(f"out/{name}.pfm").read_bytes()[-12:], "<f4")
        assert_close(255 * (1.055 * light ** (1 / 2.4) - 0.055), seen(f"in/{name}.png")[0, 0], 1.5)


def test_quality_is_the_one_that_other_programs_mean(cleave):
    ORANGE.save("in/a.png")
    ORANGE.save("same.jpg", quality=60)
    copy_all(cleave, "jpg", "--quality", 60)
    assert Image.open("out/a.jpg").quantization == Image.open("same.jpg").quantization
