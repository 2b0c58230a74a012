"""Video in and out, with FFmpeg as the judge."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import video
from support.pictures import assert_close, load, noise, noise_bytes, save

BT709 = ["-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709"]
VARYING = ["-vf", "settb=1/1000,setpts=N*40+N*N*3", "-fps_mode", "passthrough", "-enc_time_base:v", "1:1000"]


def rendered_frames(cleave, *arguments):
    files = cleave.json("render", *arguments, "-o", "frame%d.npy")["files"]
    return np.array([load(name) for name in files])


def mean_error(actual, expected):
    assert actual.shape == expected.shape
    return np.abs(actual.astype(float) - expected).mean(axis=(1, 2)).max()


@pytest.mark.slow_except(name="animated.gif")
@pytest.mark.parametrize(
    "name, options, size",
    [
        ("untagged.mp4", [], (64, 48)),
        ("bt709.mkv", BT709, (64, 48)),
        ("full.avi", ["-c:v", "mjpeg", "-pix_fmt", "yuvj420p"], (64, 48)),
        ("odd.webm", [], (63, 47)),
        ("full.mp4", ["-pix_fmt", "yuvj420p"], (64, 48)),
        ("deep.mkv", ["-c:v", "ffv1", "-pix_fmt", "yuv444p10le", *BT709], (64, 48)),
        ("animated.gif", ["-pix_fmt", "rgb8"], (64, 48)),
    ],
)
def test_frames_have_the_colours_that_ffmpeg_gives_them(cleave, name, options, size):
    video.make(name, *options, size="{}x{}".format(*size), frames=4)
    frames = rendered_frames(cleave, "image", "-i", name)[..., :3] * 255
    assert mean_error(frames, video.frames(name, *size)) < 0.5


@pytest.mark.slow
def test_deep_grey_video_keeps_every_level(cleave):
    levels = noise(3, 8, 8, high=65535).astype("<u2")
    source = ["-f", "rawvideo", "-pix_fmt", "gray16le", "-s", "8x8", "-i", "-"]
    video.ffmpeg(*source, "-c:v", "ffv1", "deep.mkv", input=levels.tobytes())
    assert_close(rendered_frames(cleave, "image", "-i", "deep.mkv") * 65535, levels, 0.01)


@pytest.mark.slow
def test_a_phone_video_is_upright(cleave):
    data = Path(video.make("flat.mp4", frames=3)).read_bytes()
    at = data.index(b"tkhd") + 44
    quarter_turn = np.array([0, 1 << 16, 0, -1 << 16, 0], ">i4").tobytes()
    Path("phone.mp4").write_bytes(data[:at] + quarter_turn + data[at + 20 :])
    frames = rendered_frames(cleave, "image", "-i", "phone.mp4")[..., :3] * 255
    assert (
        mean_error(frames, np.rot90(video.frames("flat.mp4"), -1, (1, 2))) < 3
    )  # chroma moves by half a pixel


@pytest.mark.slow_except(output="out.mp4")
@pytest.mark.parametrize("output", ["out.mp4", "out.webm", "out.mkv"])
def test_a_filtered_video_keeps_its_frames_rate_colours_and_sound(cleave, output):
    video.make("in.mp4", rate="30000/1001", frames=15, sound=0.5)
    cleave.run("render", "flip.cl", "-i", "in.mp4", "-o", output)
    picture, sound = video.probe(output)["streams"]
    assert (picture["nb_read_frames"], picture["r_frame_rate"]) == ("15", "30000/1001")
    assert (picture["pix_fmt"], picture["color_space"], picture["color_range"]) == (
        "yuv420p",
        "smpte170m",
        "tv",
    )
    expected = rendered_frames(cleave, "flip.cl", "-i", "in.mp4")[..., :3] * 255
    assert mean_error(video.frames(output), expected) < 2.5
    if output == "out.mp4":
        assert video.sound(output) == video.sound("in.mp4")
    assert sound["codec_name"] == ("opus" if output == "out.webm" else "aac")


@pytest.mark.slow
@pytest.mark.parametrize("output, codecs", [("out.mp4", ["aac", "ac3"]), ("out.webm", ["opus", "opus"])])
@pytest.mark.parametrize("name", ["in.mkv", "in.ts"])
def test_every_sound_track_is_kept(cleave, name, output, codecs):
    surround = ["-f", "lavfi", "-i", "sine=d=0.5,aformat=channel_layouts=5.1(side)"]
    tracks = ["-map", 0, "-map", 1, "-c", "copy", "-c:a:1", "ac3"]
    video.ffmpeg("-i", video.make("one.mp4", sound=0.5), *surround, *tracks, name)
    cleave.run("render", "image", "-i", name, "-o", output)
    picture, *sounds = video.probe(output)["streams"]
    assert picture["nb_read_frames"] == "12"
    assert [(s["codec_name"], s["channels"]) for s in sounds] == list(zip(codecs, [1, 6], strict=True))


@pytest.mark.slow
def test_sound_before_the_first_frame_is_kept(cleave):
    video.make("in.mp4", "-vf", "setpts=PTS+13", "-fps_mode", "passthrough", sound=1)
    cleave.run("render", "image", "-i", "in.mp4", "-o", "out.mp4")
    assert video.times("in.mp4")[0] == pytest.approx(13 / 25)
    assert_close(video.times("out.mp4"), video.times("in.mp4"), 1e-3)
    assert video.sound("out.mp4") == video.sound("in.mp4")


@pytest.mark.slow
def test_a_recording_cut_short_gives_the_frames_and_sound_that_it_has(cleave):
    whole = Path(video.make("in.mkv", "-c:a", "aac", "-bf", 0, frames=50, sound=2)).read_bytes()
    Path("cut.mkv").write_bytes(whole[: len(whole) * 3 // 4])
    assert "it is truncated or damaged" in cleave.run("render", "cut.mkv", "-o", "out.mp4").stderr
    assert 25 < len(video.times("out.mp4")) == len(video.times("cut.mkv")) < 50
    assert len(video.sound("out.mp4")) == pytest.approx(len(video.sound("cut.mkv")), rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("pixels", ["yuv420p", "yuv444p"])
def test_the_matrix_overrules_a_videos_tags(cleave, pixels):
    video.make("tagged.mkv", *BT709, "-pix_fmt", pixels, frames=3)
    video.ffmpeg("-i", "tagged.mkv", "untagged.y4m")
    tagged, untagged = (rendered_frames(cleave, name) for name in ("tagged.mkv", "untagged.y4m"))
    assert mean_error(tagged, untagged) > 0.005
    assert_close(rendered_frames(cleave, "untagged.y4m", "--matrix", "bt709"), tagged)
    assert_close(rendered_frames(cleave, "tagged.mkv", "--matrix", "bt601"), untagged)


@pytest.mark.slow
@pytest.mark.parametrize("size, matrix", [("1280x16", "bt709"), ("64x48", "bt601")])
def test_untagged_video_is_read_as_players_read_it(cleave, size, matrix):
    green = f"color=0x00bd00:s={size}:d=0.08,format=rgb24,scale=out_color_matrix={matrix},format=yuv420p"
    video.ffmpeg("-f", "lavfi", "-i", green, "in.y4m")
    assert "matrix" not in cleave.run("render", "image", "-i", "in.y4m", "-o", "out.mp4").stderr
    assert_close(video.frames("out.mp4", *map(int, size.split("x")))[1, 8, 8], np.array([0, 189, 0]), 3)


def test_an_animated_png_is_a_video(cleave):
    frames = [np.roll(noise_bytes(6, 9, 3), k) for k in range(3)]
    first, *rest = map(Image.fromarray, frames)
    first.save("moving.png", save_all=True, append_images=rest, duration=100)
    assert_close(rendered_frames(cleave, "moving.png")[..., :3] * 255, np.array(frames), 0.01)


@pytest.mark.slow
def test_an_animated_avif_is_a_video(cleave):
    video.make("moving.avif", "-cpu-used", 8, frames=3)
    assert len(rendered_frames(cleave, "moving.avif")) == 3


@pytest.mark.slow
@pytest.mark.parametrize("codec", ["libvpx", "libvpx-vp9"])
def test_a_transparent_webm(cleave, codec):
    source = ["-f", "lavfi", "-i", "color=red@0.5:s=32x32:r=5:d=0.6,format=rgba"]
    video.ffmpeg(*source, "-c:v", codec, "-auto-alt-ref", 0, "-pix_fmt", "yuva420p", "clear.webm")
    assert_close(rendered_frames(cleave, "clear.webm")[..., 3] * 255, np.full((3, 32, 32), 127), 1.5)


@pytest.mark.slow
def test_a_gif_keeps_its_closing_pause(cleave):
    video.make("in.gif", "-pix_fmt", "rgb8", "-final_delay", 300, rate=5, frames=3)
    cleave.run("render", "in.gif", "-o", "out.gif")
    assert [packet["duration"] for packet in video.probe("out.gif", "packet")["packets"]] == [20, 20, 300]
    assert "pause of 3 s" in cleave.run("render", "in.gif", "-o", "out.mp4").stderr


@pytest.mark.slow
def test_one_frame_with_sound_is_a_video(cleave):
    video.make("in.mp4", rate="30000/1001", frames=1, sound=0.5)
    cleave.run("render", "in.mp4", "-o", "out.mp4")
    assert video.probe("out.mp4")["streams"][0]["r_frame_rate"] == "30000/1001"
    assert video.sound("out.mp4") == video.sound("in.mp4")


@pytest.mark.slow
def test_unequal_rates_are_a_warning(cleave):
    video.make("a.mp4")
    video.make("b.mp4", rate=30)
    said = cleave.run("render", "blend", "-i", "a.mp4", "-i", "b.mp4", "-o", "out.png").stderr
    assert "a.mp4 has 25 a second and b.mp4 30" in said


@pytest.mark.slow_except(given="in.mp4")
@pytest.mark.parametrize(
    "given, output", [("%d.npy", "./%01d.npy"), ("%d.npy", "2.npy"), ("in.mp4", "./in.mp4")]
)
def test_a_result_never_replaces_the_frames_it_is_made_from(cleave, given, output):
    names = [video.make("in.mp4"), *(save(f"{i}.npy", noise(4, 4) + i) for i in (1, 2, 3))]
    before = [Path(name).read_bytes() for name in names]
    said = cleave.run("render", "image", "-i", given, "--frames", 2, "-o", output, status=1).stderr
    assert "would replace the input" in said
    assert [Path(name).read_bytes() for name in names] == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "output, mark",
    [
        ("global float* out", "out[x] += 1"),
        ("write_only image2d_t out", "write_imagef(out, (int2)(x, 0), (float4)(1))"),
        ("global float* out, global int* seen", "out[x] = ++seen[0]"),
    ],
)
def test_no_frame_shows_what_a_kernel_wrote_in_an_earlier_one(cleave, output, mark):
    scratch = "//@ buffers = { seen = 1 }" if "seen" in output else ""
    Path("mark.cl").write_text(
        f"{scratch}\nkernel void mark({output}, uint frame) {{\n"
        f"    const int x = get_global_id(0);\n    if (x == frame) {mark};\n}}\n"
    )
    frames = rendered_frames(cleave, "mark.cl", "--size", "4x1", "--frames", 4)
    assert_close(frames.reshape(4, 4, -1)[..., 0], np.eye(4))


@pytest.mark.slow
def test_a_plain_kernel_on_images_sees_every_frame(cleave):
    Path("invert.cl").write_text(
        "kernel void invert(write_only image2d_t out, unsigned int n, read_only image2d_t in) {\n"
        "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
        "    write_imagef(out, p, (float4)(1.0f - read_imagef(in, p).xyz, 1.0f));\n}\n"
    )
    video.make("in.mp4")
    cleave.run("render", "invert.cl", "-i", "in.mp4", "-o", "out.mp4", "--no-trial")
    assert mean_error(video.frames("out.mp4"), 255 - video.frames("in.mp4")) < 2.5


@pytest.mark.slow
@pytest.mark.parametrize("output", ["out.mp4", "out.webm"])
def test_a_varying_rate_keeps_every_frames_time(cleave, output):
    video.make("in.mkv", *VARYING)
    assert "a varying rate" in cleave.run("render", "image", "-i", "in.mkv", "-o", output).stderr
    assert_close(video.times(output), video.times("in.mkv"), 1e-3)


@pytest.mark.slow
def test_a_part_has_its_own_part_of_the_sound(cleave):
    video.make("in.mp4", frames=50, sound=2)
    cleave.run("render", "image", "-i", "in.mp4", "--start", 10, "--frames", 25, "-o", "out.mp4")
    assert [float(s["duration"]) for s in video.probe("out.mp4")["streams"]] == pytest.approx(
        [1, 1], abs=0.05
    )
    result = cleave.run("render", "image", "-i", "in.mp4", "--fps", 29.97, "-o", "out.mp4")
    assert "the sound is left out" in result.stderr
    assert [stream["r_frame_rate"] for stream in video.probe("out.mp4")["streams"]] == ["30000/1001"]


@pytest.mark.slow_except(output="o.gif")
@pytest.mark.parametrize("output, size", [("o.mp4", (34, 22)), ("o.webm", (33, 21)), ("o.gif", (33, 21))])
def test_an_animation_of_an_odd_size(cleave, output, size):
    command = ["field", "--size", "33x21", "--frames", 5, "--fps", 10, "--set", "map=gray"]
    result = cleave.run("render", *command, "-o", output)
    assert ("34x22" in result.stderr) == (output == "o.mp4")
    expected = rendered_frames(cleave, *command)[..., :3] * 255
    assert mean_error(video.frames(output, *size)[:, :21, :33], expected) < 4
    assert_close(video.times(output), np.arange(5) / 10, 1e-3)


@pytest.mark.slow_except(name="open.mp4")
@pytest.mark.parametrize(
    "name, options",
    [
        ("open.mp4", ["-x264-params", "keyint=10:open-gop=1:bframes=3"]),
        ("varying.mkv", ["-g", 10, *VARYING]),
        ("stream.ts", ["-c:v", "libx264", "-g", 10]),
        ("untimed.h264", ["-g", 10]),
    ],
)
def test_a_range_renders_exactly_the_frames_of_the_whole(cleave, name, options):
    command = ["image", "-i", video.make(name, *options, frames=60)]
    whole = rendered_frames(cleave, *command)
    assert len(whole) == 60
    for start in (39, 50):
        assert_close(
            rendered_frames(cleave, *command, "--start", start, "--frames", 15), whole[start : start + 15]
        )


@pytest.mark.slow
def test_gnu_parallel_spreads_a_film_that_holds_one_range(cleave):
    # It fades in from black, so no one frame has the range of all.
    video.make("in.mp4", "-vf", "fade=in:0:24", "-g", 5, frames=25)
    command = ["colormap", "-i", "in.mp4", "--set", "map=gray"]
    whole = rendered_frames(cleave, *command)
    brightest = whole[..., 0].max(axis=(1, 2))
    assert brightest[0] < 0.05 and 0.4 < brightest[12] < 0.6 and brightest[24] == 1

    assert cleave.json("render", "in.mp4", "--frames", 1, "-o", "first.png")["input_frames"] == 25
    job = shlex.join(cleave.command("render", *command, "--frames", 10, "-o", "part%04d.npy"))
    parallel = [
        "parallel",
        "--will-cite",
        "--halt",
        "now,fail=1",
        f"{job} --start {{}}",
        ":::",
        "0",
        "10",
        "20",
    ]
    subprocess.run(parallel, env=cleave.environment | {"PARALLEL_HOME": "."}, check=True)
    assert_close(np.array([load(path) for path in sorted(Path().glob("part*.npy"))]), whole)


@pytest.mark.slow
def test_a_still_file_takes_the_last_frame(cleave):
    video.make("in.mp4")
    assert_close(cleave.render("in.mp4"), rendered_frames(cleave, "in.mp4")[-1])
    result = cleave.run("render", "in.mp4", "--start", 12, "-o", "o.png", status=1)
    assert "past the end of in.mp4, whose last frame is 11" in result.stderr


def test_numbered_files_are_frames(cleave):
    grids = noise(3, 4, 5, low=-50, high=50)
    for number, grid in zip((9, 10, 12), grids, strict=True):
        save(f"in{number:02}.npy", grid)
    assert_close(rendered_frames(cleave, "image", "-i", "in%02d.npy"), grids)
    assert (
        "1 number(s) between those have no file" in cleave.run("render", "in%02d.npy", "-o", "o.png").stderr
    )
    save("in13.npy", noise(2, 2))
    result = cleave.run("render", "image", "-i", "in%02d.npy", "-o", "o.mp4", status=1)
    assert "in13.npy: it is 2x2, and the first frame 5x4" in result.stderr
    assert not Path("o.mp4").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["-a: 100%03d $(b)'", "concat:x|y"])
def test_a_name_is_only_ever_a_file(cleave, name):
    os.rename(video.make("in.mp4", frames=3, sound=0.1), name)
    output = name.replace("%03d", "%") + ".mp4"
    cleave.run("render", "image", f"--input={name}", f"--output={output}")
    os.rename(output, "out.mp4")
    assert len(video.frames("out.mp4")) == 3


def test_a_camera_records_as_many_frames_as_asked(cleave):
    cleave.run("render", "image", "--camera", "test", "--frames", 5, "-o", "out.mp4")
    frames = video.frames("out.mp4", 640, 360)
    assert len(frames) == 5 and (frames[0] != frames[-1]).any()
    assert "--frames N" in cleave.error("render", "image", "--camera", "test", "-o", "out.mp4")
    assert "no camera at flip.cl" in cleave.error("render", "image", "--camera", "flip.cl", "-o", "o.png")


@pytest.mark.slow
def test_damaged_files_are_named(cleave):
    whole = Path(video.make("in.mp4", "-movflags", "+faststart", frames=40)).read_bytes()
    Path("cut.mp4").write_bytes(whole[: len(whole) * 3 // 4])
    result = subprocess.run(
        cleave.command("render", "cut.mp4", "-o", "o.mp4"),
        env=cleave.environment,
        text=True,
        capture_output=True,
    )
    assert "cut.mp4: warning: it is truncated or damaged" in result.stderr
    Path("head.mp4").write_bytes(whole[:200])
    assert "cannot read head.mp4: " in cleave.error("render", "head.mp4", "-o", "o.mp4")
    video.ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", "tone.wav")
    assert "tone.wav: it holds no pictures" in cleave.error("render", "tone.wav", "-o", "o.mp4")


def test_without_ffmpeg_it_says_how_to_get_it(cleave):
    video.make("in.mp4", frames=2)
    video.make("in.gif", "-pix_fmt", "rgb8", frames=2)
    Path("bin").mkdir()
    Path("bin/ld").symlink_to(shutil.which("ld"))  # PoCL needs it
    bare = cleave.with_env(PATH=str(Path("bin").resolve()))
    assert "apt-get install ffmpeg" in bare.error("render", "in.mp4", "-o", "o.png")
    assert "apt-get install ffmpeg" in bare.error("render", "field", "-o", "o.mp4")
    assert "took only the first frame" in bare.run("render", "in.gif", "-o", "o.png").stderr


@pytest.mark.slow
def test_saturated_colours_survive_a_round_trip(cleave):
    corners = np.array([[r, g, b] for r in (0, 1) for g in (0, 1) for b in (0, 1)], np.float32)
    save("bars.npy", np.tile(corners.repeat(8, axis=0), (48, 1, 1)))
    cleave.run("render", "image", "-i", "bars.npy", "--frames", 2, "-o", "bars.mp4")
    assert_close(video.frames("bars.mp4")[1, 24, 4::8], corners * 255, 5)
    assert_close(cleave.render("bars.mp4")[24, 4::8, :3], corners, 5 / 255)
