"""The lut stage, with FFmpeg and NumPy as judges."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from support import video
from support.pictures import assert_close, noise, save


def write_cube(path, header, *parts):
    np.savetxt(path, np.vstack(parts), "%.7f", header=header, comments="")
    return path


def by_ffmpeg(picture, filters):
    planes = np.ascontiguousarray(picture[..., [1, 2, 0]].transpose(2, 0, 1))
    raw = ["-f", "rawvideo", "-pix_fmt", "gbrpf32le"]
    size = f"{picture.shape[1]}x{picture.shape[0]}"
    plain_c = ["-cpuflags", 0]  # FFmpeg 7.1's vector code for tetrahedra disagrees with its own C
    out = video.ffmpeg(
        *plain_c, *raw, "-s", size, "-i", "-", "-vf", filters, *raw, "-", input=planes.tobytes()
    )
    return np.frombuffer(out, "<f4").reshape(planes.shape).transpose(1, 2, 0)[..., [2, 0, 1]]


def graded(cleave, picture, cube, *arguments):
    return cleave.render("lut", "-i", save("in.npy", picture), "--set", f"file={cube}", *arguments)


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
def test_a_lattice_gives_what_ffmpeg_gives(cleave, interpolation):
    picture = noise(16, 20, 3, low=-0.1, high=1.1)
    picture[0, :3] = [[0.3, 0.3, 0.3], [0.3, 0.3, 0.6], [1, 1, 0]]
    write_cube("a.cube", "LUT_3D_SIZE 5", noise(125, 3))
    actual = graded(cleave, picture, "a.cube", "--set", f"interpolation={interpolation}")
    assert_close(actual[..., :3], by_ffmpeg(picture, f"lut3d=a.cube:interp={interpolation}"), 1e-5)


def test_a_shaper_feeds_the_lattice_and_each_has_its_domain(cleave):
    picture, curves = noise(8, 8, 3, low=-1.5, high=3.5), noise(7, 3, low=-2, high=6)
    shaped = np.dstack(
        [np.interp(picture[..., c], np.linspace(-1, c + 1, 7), curves[:, c]) for c in range(3)]
    )
    domain = "LUT_1D_SIZE 7\nDOMAIN_MIN -1 -1 -1\nDOMAIN_MAX 1 2 3"
    assert_close(graded(cleave, picture, write_cube("curves.cube", domain, curves))[..., :3], shaped, 2e-5)

    write_cube("both.cube", f"{domain}\nLUT_3D_SIZE 3\nLUT_3D_INPUT_RANGE -2 6", curves, noise(27, 3))
    write_cube("lattice.cube", "LUT_3D_SIZE 3", noise(27, 3))
    expected = by_ffmpeg(((shaped + 2) / 8).astype(np.float32), "lut3d=lattice.cube")
    assert_close(graded(cleave, picture, "both.cube")[..., :3], expected, 2e-5)


@pytest.mark.parametrize("flags", ["IN", "OUT", "IN OUT"])
def test_video_range_flags_scale_what_goes_in_and_what_comes_out(cleave, flags):
    picture = noise(4, 4, 3)
    header = "".join(f"LUT_{flag}_VIDEO_RANGE\n" for flag in flags.split())
    corners = [[r, g, b] for b in (0, 0.5) for g in (0, 0.5) for r in (0, 0.5)]
    write_cube("a.cube", f"{header}LUT_1D_SIZE 2\nLUT_3D_SIZE 2", [[0.1] * 3, [0.9] * 3], corners)
    expected = 0.5 * (0.1 + 0.8 * ((64 + 876 * picture) / 1023 if "IN" in flags else picture))
    expected = (1023 * expected - 64) / 876 if "OUT" in flags else expected
    assert_close(graded(cleave, picture, "a.cube")[..., :3], expected, 1e-5)


def test_alpha_and_missing_values_pass_through(cleave):
    picture = np.array([[[0, 0.25, 1, 0.5], [np.nan, 0, 0, 1]]], np.float32)
    write_cube("invert.cube", "LUT_1D_SIZE 2", [[1, 1, 1], [0, 0, 0]])
    assert_close(graded(cleave, picture, "invert.cube"), np.array([[[1, 0.75, 0, 0.5], [np.nan, 0, 0, 1]]]))
    assert_close(graded(cleave, picture, "none"), picture)


def test_a_chain_names_its_table_from_its_own_folder(cleave):
    Path("looks").mkdir()
    Path("looks/look.toml").write_text('format = 1\n[[stage]]\nuse = "lut"\nparams = { file = "a.cube" }\n')
    command = ["looks/look.toml", "-i", save("in.npy", np.zeros((1, 1, 3)))]
    assert "looks/a.cube: No such file" in cleave.error("render", *command, "-o", "o.png")
    Path("looks/a.cube").write_text("LUT_1D_SIZE 2\n1 0 1\n")
    assert "looks/a.cube:2: it ends after 1 of its 2" in cleave.error("render", *command, "-o", "o.png")
    Path("looks/a.cube").write_text("LUT_1D_SIZE 2\n1 0 1\n0 0 0\n")
    assert cleave.render(*command).tolist() == [[[1, 0, 1, 1]]]


@pytest.mark.slow
def test_published_tables(cleave, sample):
    picture = noise(8, 8, 3)
    for path in sorted(sample("cube").glob("*.cube")):
        actual = graded(cleave, picture, path)[..., :3]
        assert (np.abs(actual - picture).max() < 1e-6) == ("Demo" in path.name)  # an identity within 0..1
    shutil.copy(sample("cube/resolve_17p_cmp_crlf.cube"), "resolve.cube")
    assert_close(
        graded(cleave, picture, "resolve.cube")[..., :3], by_ffmpeg(picture, "lut3d=resolve.cube"), 1e-5
    )
