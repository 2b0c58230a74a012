"""Users' kernels as they stand, beside FFmpeg and NumPy."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.pictures import assert_close, load, noise, noise_bytes, save
from support.program import DEADLINE_S

FRAMES = 3


def ffmpeg(cleave, inputs, graph):
    """Each frame that the filter graph makes on PoCL."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-init_hw_device", "opencl=cl", "-filter_hw_device", "cl"]
    for name in inputs:
        command += ["-loop", "1", "-i", name]
    uploads = "".join(f"[{i}]format=rgba,hwupload[in{i}];" for i in range(len(inputs)))
    labels = "".join(f"[in{i}]" for i in range(len(inputs)))
    command += ["-filter_complex", f"{uploads}{labels}{graph},hwdownload,format=rgba"]
    command += ["-frames:v", str(FRAMES), "-start_number", "0", "ffmpeg%04d.png"]
    subprocess.run(command, env=cleave.environment, check=True, timeout=DEADLINE_S)
    return [load(f"ffmpeg{frame:04}.png") for frame in range(FRAMES)]


@pytest.mark.slow_except(kernel="fade")
@pytest.mark.parametrize(
    ("kernel", "shapes", "size"),
    [
        ("swirl", [(47, 61, 4)], None),
        ("swirl", [(47, 61, 3)], "90x33"),
        ("fade", [(47, 61, 4), (20, 31, 3)], None),
        ("plaid", [], "75x41"),
    ],
)
def test_ffmpegs_kernels_give_ffmpegs_pixels(cleave, kernel, shapes, size):
    inputs = [save(f"in{i}.png", noise_bytes(*shape)) for i, shape in enumerate(shapes)]
    graph = f"program_opencl=inputs={len(inputs)}:" if inputs else "openclsrc=format=rgba:"
    expected = ffmpeg(
        cleave, inputs, f"{graph}source=ffmpeg.cl:kernel={kernel}" + (f":size={size}" if size else "")
    )
    options = [word for name in inputs for word in ("-i", name)] + (["--size", size] if size else [])
    cleave.run("render", f"ffmpeg.cl:{kernel}", *options, "--frames", FRAMES, "-o", "%04d.png")
    assert (expected[0] != expected[-1]).any()
    for frame, theirs in enumerate(expected):
        ours = load(f"{frame:04}.png")
        assert_close(
            ours, theirs[..., : ours.shape[2]], 1
        )  # a value right between two levels may go either way
        assert (ours != theirs[..., : ours.shape[2]]).mean() < 0.05


def test_buffers_have_no_padding_and_other_scalars_are_parameters(cleave):
    grid = noise(13, 37)
    command = ["textbook.cl:scale", "-i", save("grid.npy", grid)]
    assert_close(cleave.render(*command, "--set", "gain=2.5", "--set", "offset=-3"), 2.5 * grid - 3, 1e-6)
    assert_close(cleave.render(*command), grid + 1, 1e-6)


def test_colours_vectors_choices_and_time(cleave):
    grid = noise(9, 11)
    colour = np.dstack([grid, grid, grid, np.ones_like(grid)])
    command = ["textbook.cl:tint", "-i", save("grid.npy", grid)]
    assert_close(cleave.render(*command), colour * [1, 128 / 255, 0, 1], 1e-6)
    settings = ["--set", "mode=Add", "--set", "shift=2,1", "--set", "colour=0.1 0.2 0.3 0", "--start", 30]
    shifted = np.pad(colour, [(1, 0), (2, 0), (0, 0)], mode="edge")[:9, :11]
    assert_close(cleave.render(*command, *settings), shifted + [0.1, 0.2, 0.3, 0] + 0.5, 1e-6)
    assert "multiply, add" in cleave.error("render", *command, "--set", "mode=7", "-o", "out.npy")


def test_pixels_that_a_kernel_skips_are_zero(cleave):
    grid = noise(5, 7)
    picture = cleave.render("textbook.cl:only_the_top", "-i", save("grid.npy", grid))
    assert_close(picture, np.vstack([grid[:1], np.zeros((4, 7))]))


@pytest.mark.slow
def test_plain_kernels_and_pixel_stages_share_a_chain(cleave):
    uses = ["flip.cl", "textbook.cl:scale", "ffmpeg.cl:fade", "flip.cl"]
    stages = "".join(f'[[stage]]\nname = "s{i}"\nuse = "{use}"\n' for i, use in enumerate(uses))
    Path("chain.toml").write_text("format = 1\n" + stages)
    grid = noise(6, 10)
    inputs = ["-i", save("grid.npy", grid), "-i", save("zero.npy", np.zeros((6, 10)))]
    flipped = cleave.render("flip.cl", "-i", "grid.npy")
    faded = save("faded.npy", (flipped + 1) * (1 - np.arange(10) / 10))
    assert_close(cleave.render("chain.toml", *inputs)[..., 0], cleave.render("flip.cl", "-i", faded), 1e-5)
    assert cleave.json("check", "chain.toml", *inputs)["ok"]


def test_a_file_with_several_kernels_needs_a_name(cleave):
    assert "textbook.cl:scale" in cleave.error("check", "textbook.cl")


def test_local_memory_and_work_groups(cleave):
    grid = noise(9, 16)
    mirrored = grid.reshape(9, 2, 8)[..., ::-1].reshape(9, 16)
    assert_close(cleave.render("tiled.cl:mirror", "-i", save("grid.npy", grid)), mirrored)
    assert_close(cleave.render("tiled.cl:required", "--size", "13x5"), np.full((5, 13), 802))
    assert cleave.json("check", "tiled.cl:mirror")["warnings"] == []


def test_a_chain_declares_other_pointers(cleave):
    grid = noise(4, 6)
    save("grid.npy", grid)
    assert "buffers = { spare" in cleave.error("check", "tiled.cl:flat", "-i", "grid.npy")
    keys = 'params = { steps = [10, 20] }\nbuffers = { spare = "width * height" }\n'
    Path("chain.toml").write_text('format = 1\n[[stage]]\nuse = "tiled.cl:flat"\n' + keys)
    assert_close(cleave.render("chain.toml", "-i", "grid.npy"), grid + [10, 20, 0] * 2, 1e-5)


def test_macros_conditions_and_comments_of_any_style(cleave):
    grid = noise(3, 4)
    shifted = np.pad(grid, [(1, 0), (1, 0)], mode="edge")[:3, :4]
    assert_close(
        cleave.render("disguised.cl", "-i", save("grid.npy", grid))[..., 0], 2 * shifted + 1543, 1e-3
    )


def test_an_include_is_found_through_a_linked_folder(cleave):
    Path("parts/deep").mkdir()
    Path("parts/deep/gain.cl").write_text(Path("gain.cl").read_text().replace("parts/", "../"))
    Path("link").symlink_to("parts/deep")
    assert "amount" in cleave.run("list", "link/gain.cl").stdout
