"""What a video keeps of the one that it is made from, with FFmpeg as the judge."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import video
from support.pictures import assert_close, noise, noise_bytes, save

FORM = [
    "codec_name",
    "pix_fmt",
    "color_range",
    "color_space",
    "color_primaries",
    "color_transfer",
    "field_order",
]
HLG = "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67"
PQ = HLG.replace("arib-std-b67", "smpte2084")
PAL = "setparams=colorspace=bt470bg:color_primaries=bt470bg:color_trc=bt470bg"
HD = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
VARYING = ["-vf", "settb=1/1000,setpts=N*40+N*N*3", "-fps_mode", "passthrough", "-enc_time_base:v", "1:1000"]


def form(path):
    facts = video.probe(path, "stream:frame=top_field_first")
    return {key: facts["streams"][0].get(key) for key in FORM} | {
        "top": facts["frames"][0]["top_field_first"]
    }


def copy(cleave, name, output, *options):
    cleave.run("render", "image", "-i", name, *options, "-o", output)
    return output


def tags(path):
    return {key.lower(): value for key, value in video.probe(path, "format_tags")["format"]["tags"].items()}


def mild(path, pixels, *options):
    """Noise in every plane, in colours too weak to leave the range of RGB."""
    bits = int(pixels[-4:-2]) if pixels.endswith("le") else 8
    size = len(
        video.ffmpeg("-f", "lavfi", "-i", "color=s=36x24:d=0.12", "-pix_fmt", pixels, "-f", "rawvideo", "-")
    )
    levels = noise(size // (1 if bits == 8 else 2), low=0.4, high=0.6) * 2**bits
    source = ["-f", "rawvideo", "-pix_fmt", pixels, "-s", "36x24", "-i", "-"]
    video.ffmpeg(
        *source, "-c:v", "ffv1", *options, path, input=levels.astype("u1" if bits == 8 else "<u2").tobytes()
    )
    return path


@pytest.mark.slow_except(name="upper.mov")
@pytest.mark.parametrize(
    "name, options",
    [
        ("hlg.mp4", ["-pix_fmt", "yuv420p10le", "-vf", HLG]),
        ("full.mp4", ["-pix_fmt", "yuvj444p", "-vf", PAL]),
        ("lower.mp4", ["-pix_fmt", "yuv422p", "-vf", f"{PAL},setfield=bff", "-flags", "+ildct"]),
        (
            "upper.mov",
            ["-c:v", "prores_ks", "-pix_fmt", "yuv422p10le", "-vf", f"{HD},setfield=tff", "-flags", "+ildct"],
        ),
        ("alpha.mov", ["-c:v", "prores_ks", "-pix_fmt", "yuva444p10le", "-vf", HD]),
        ("deep.webm", ["-pix_fmt", "yuv420p10le", "-vf", HLG]),
    ],
)
def test_depth_chroma_tags_and_fields_are_kept(cleave, name, options):
    output = copy(cleave, video.make(name, *options, frames=3), f"out_{name}")
    assert form(output) == form(name)
    before, after = video.samples(name), video.samples(output)
    assert np.abs(after - before).mean() < 0.006 * before.max()


@pytest.mark.slow
@pytest.mark.parametrize(
    "pixels, options",
    [
        ("yuv420p", []),
        ("yuv420p10le", ["-vf", "setfield=tff"]),
        ("yuva422p10le", VARYING),
        ("yuv444p16le", ["-color_range", "pc"]),
        ("gbrp10le", VARYING),
        ("gray10le", VARYING),
    ],
)
def test_a_lossless_video_comes_back_bit_for_bit(cleave, pixels, options):
    copy(cleave, mild("in.mkv", pixels, *options), "out.mkv")
    assert form("out.mkv")["pix_fmt"] == pixels
    assert_close(video.samples("out.mkv"), video.samples("in.mkv"), 0)


def test_pictures_go_into_a_lossless_video_with_their_alpha(cleave):
    frames = np.array([np.roll(noise_bytes(5, 7, 4), k) for k in range(2)])
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(f"{number}.png")
    copy(cleave, "%d.png", "out.mkv", "--codec", "ffv1")
    assert video.ffmpeg("-i", "out.mkv", "-pix_fmt", "rgba", "-f", "rawvideo", "-") == frames.tobytes()


def test_a_webm_keeps_alpha_and_shows_no_hidden_colour(cleave):
    picture = np.zeros((16, 16, 4), np.float32)
    picture[:, :7], picture[:, 7:] = [0.5, 0.5, 0.5, 1], [1, 0, 0, 0]
    copy(cleave, save("in.npy", picture), "out.webm", "--quality", 100)
    raw = video.ffmpeg("-c:v", "libvpx-vp9", "-i", "out.webm", "-pix_fmt", "rgba", "-f", "rawvideo", "-")
    frame = np.frombuffer(raw, np.uint8).reshape(16, 16, 4)
    assert_close(frame[..., 3], picture[..., 3] * 255, 6)
    assert_close(frame[:, :7, :3], picture[:, :7, :3] * 255, 6)


@pytest.mark.slow
def test_each_field_keeps_its_own_colour(cleave):
    fields = "geq=lum=128:cb='if(mod(Y,2),100,156)':cr=128,setfield=tff"
    source = ["-f", "lavfi", "-i", f"color=s=32x32:d=0.08,format=yuv420p,{fields}"]
    video.ffmpeg(*source, "-flags", "+ildct", "-crf", 5, "in.mp4")
    blue = cleave.render("in.mp4")[..., 2]
    assert blue[0::2].min() > 0.7 and blue[1::2].max() < 0.32
    assert_close(
        video.samples(copy(cleave, "in.mp4", "out.mp4", "--quality", 100)), video.samples("in.mp4"), 3
    )
    assert form(copy(cleave, "in.mp4", "small.mp4", "--size", "16x16"))["field_order"] == "progressive"


@pytest.mark.slow
def test_hdr10_keeps_its_metadata(cleave):
    def metadata(path):
        command = ["ffprobe", "-v", "error", "-show_frames", "-of", "json", path]
        frame = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["frames"][0]
        return [data for data in frame["side_data_list"] if "red_x" in data or "max_content" in data]

    display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1)"
    parameters = f"log-level=error:master-display={display}:max-cll=1000,400"
    pq = ["-pix_fmt", "yuv420p10le", "-vf", PQ]
    video.make("in.mp4", "-c:v", "libx265", "-x265-params", parameters, *pq, frames=2)
    assert len(metadata("in.mp4")) == 2
    assert metadata(copy(cleave, "in.mp4", "out.mp4")) == metadata("in.mp4")
    assert form("out.mp4") == form("in.mp4")
    # FFmpeg 5.1 does not read it from H.264, but x264 lists its settings in the stream.
    assert display.encode() in Path(copy(cleave, "in.mp4", "h264.mkv", "--codec", "h264")).read_bytes()


@pytest.mark.slow_except(output="out.mp4")
@pytest.mark.parametrize("output, options", [("out.mp4", ["--depth", 8]), ("out.gif", [])])
def test_hdr_is_tone_mapped_for_a_video_that_cannot_hold_it(cleave, output, options):
    # Half of PQ's range is 92 cd/m², which beside a white of 203 is 180 in sRGB.
    grey = "color=s=64x48:d=0.08,format=yuv420p10le,geq=lum=502:cb=512:cr=512"
    video.ffmpeg("-f", "lavfi", "-i", grey, "-vf", PQ, "in.mp4")
    assert form(copy(cleave, "in.mp4", output, *options))["color_transfer"] in ("bt709", None)
    assert_close(video.frames(output), np.full((2, 48, 64, 3), 180), 5)


@pytest.mark.slow
def test_prores_keeps_its_profile_its_sound_and_a_timecode_that_start_advances(cleave):
    prores = ["-c:v", "prores_ks", "-profile:v", 1, "-pix_fmt", "yuv422p10le", "-c:a", "pcm_s16le"]
    video.make("in.mov", *prores, "-timecode", "01:00:59;28", rate="30000/1001", frames=6, sound=0.2)
    picture, sound, _ = video.probe(copy(cleave, "in.mov", "out.mov"))["streams"]
    assert (picture["profile"], picture["tags"]["timecode"]) == ("LT", "01:00:59;28")
    assert sound["codec_name"] == "pcm_s16le" and video.sound("out.mov") == video.sound("in.mov")
    playable = ["--depth", 8, "--chroma", 420]
    picture = video.probe(copy(cleave, "in.mov", "part.mp4", "--start", 3, *playable))["streams"][0]
    assert (picture["pix_fmt"], picture["tags"]["timecode"]) == ("yuv420p", "01:01:00;03")


@pytest.mark.slow
def test_a_timecode_at_a_varying_rate_needs_matroska(cleave):
    video.make("in.mkv", *VARYING, "-timecode", "02:00:00:00")
    assert tags(copy(cleave, "in.mkv", "out.mkv"))["timecode"] == "02:00:00:00"
    assert "timecode is left out" in cleave.run("render", "in.mkv", "-o", "out.mov").stderr


@pytest.fixture
def film():
    """Three seconds, with a title, a location, three chapters and four subtitles."""
    cues = [("0,100", "0,500"), ("0,800", "1,400"), ("1,600", "2,600"), ("2,700", "2,900")]
    Path("words.srt").write_text(
        "".join(f"{i}\n00:00:0{a} --> 00:00:0{b}\nCue {i}\n\n" for i, (a, b) in enumerate(cues, 1))
    )
    chapters = "".join(
        f"[CHAPTER]\nTIMEBASE=1/10\nSTART={a}\nEND={b}\ntitle=From {a}\n"
        for a, b in [(0, 15), (15, 25), (25, 30)]
    )
    places = "location=+48.8583+002.2945/\ncom.apple.quicktime.location.ISO6709=+48.8583+002.2945/"
    Path("about.txt").write_text(f";FFMETADATA1\ntitle=A film\n{places}\n{chapters}")
    inputs = ["-i", video.make("bare.mkv", size="16x16", frames=75), "-i", "words.srt", "-i", "about.txt"]
    extras = ["-map", 0, "-map", 1, "-map_metadata", 2, "-metadata:s:s", "language=fra"]
    video.ffmpeg(*inputs, *extras, "-c", "copy", "film.mkv")
    return "film.mkv"


def cues_of(path):
    blocks = video.ffmpeg("-i", path, "-f", "srt", "-").decode().replace("\r", "").strip().split("\n\n")
    return [" ".join(block.replace("00:00:0", "").split("\n")[1:]) for block in blocks]


def chapters_of(path):
    return [(c["tags"]["title"], float(c["start_time"])) for c in video.probe(path, "chapter")["chapters"]]


@pytest.mark.slow_except(output="out.mkv")
@pytest.mark.parametrize("output", ["out.mkv", "out.mp4", "out.webm"])
def test_title_chapters_and_subtitles_are_kept_but_no_location(cleave, film, output):
    copy(cleave, film, output)
    assert tags(output)["title"] == "A film"
    assert chapters_of(output) == chapters_of(film)
    assert cues_of(output) == cues_of(film)
    assert video.probe(output)["streams"][1]["tags"]["language"] == "fra"
    assert not any("location" in key for key in tags(output))


@pytest.mark.slow
def test_a_part_has_its_own_chapters_and_subtitles_and_the_location_if_asked(cleave, film):
    copy(cleave, film, "out.mkv", "--start", 25, "--frames", 25, "--keep-location")
    assert len(video.times("out.mkv")) == 25 and video.times("out.mkv")[0] == 0
    assert chapters_of("out.mkv") == [("From 0", 0), ("From 15", 0.5)]
    assert cues_of("out.mkv") == ["0,000 --> 0,400 Cue 2", "0,600 --> 1,000 Cue 3"]
    assert tags("out.mkv")["location"] == "+48.8583+002.2945/"
    copy(cleave, film, "out.mp4", "--start", 25)
    assert cues_of("out.mp4") == ["0,600 --> 1,600 Cue 3", "1,700 --> 1,900 Cue 4"]


@pytest.mark.slow
def test_quality_trades_size_for_detail(cleave):
    video.make("in.mp4", "-vf", HD, "-crf", 1)
    low, high = (copy(cleave, "in.mp4", f"{quality}.mp4", "--quality", quality) for quality in (20, 100))
    errors = [np.abs(video.samples(name) - video.samples("in.mp4")).mean() for name in (low, high)]
    assert errors[0] > 2 * errors[1] and Path(low).stat().st_size < Path(high).stat().st_size


@pytest.mark.slow
def test_a_depth_is_given_or_refused(cleave):
    video.make("in.mp4", "-pix_fmt", "yuv420p10le", "-vf", HLG, frames=2)
    deep = form(copy(cleave, "in.mp4", "out.mkv", "--depth", 16))
    assert (deep["pix_fmt"], deep["color_transfer"]) == ("yuv420p16le", "arib-std-b67")
    refusal = cleave.run("render", "in.mp4", "--depth", 16, "-o", "out.mp4", status=1).stderr
    assert "ffv1 needs .mkv" in refusal and not Path("out.mp4").exists()
    assert "is for video" in cleave.run("render", "in.mp4", "--depth", 10, "-o", "o.png", status=1).stderr
