"""Which of a camera's modes is asked for, with FFmpeg's programs wrapped to imitate a camera."""

import os
import shutil
from pathlib import Path

import pytest
from support.video import ffmpeg

# It swaps the camera for a clip in the mode that was asked for: red if raw, and blue if MJPEG.
WRAPPER = """#!/usr/bin/env bash
mode=raw.nut others=()
while (($# > 0)); do
    case "$1 $2" in
    "-input_format mjpeg") mode=mjpeg.nut ;;
    "-f v4l2" | "-video_size 64x48") ;;
    "-i /dev/null") others+=(-i "$mode") ;;
    *) others+=("$1") && shift && continue ;;
    esac
    shift 2
done
exec {program} "${{others[@]}}"
"""


@pytest.mark.slow_except(expected="blue")
@pytest.mark.parametrize(
    ("raw_rate", "mjpeg", "expected"),
    [
        (5, "s=64x48:r=30", "blue"),
        ("30000/1001", "s=64x48:r=30", "red"),
        (30, "s=64x48:r=15", "red"),
        (5, "s=32x24:r=30", "red"),
        (5, None, "red"),
    ],
    ids=["faster", "as fast", "slower", "smaller", "no mjpeg"],
)
def test_mjpeg_is_used_only_where_it_is_faster_at_the_same_size(cleave, raw_rate, mjpeg, expected):
    ffmpeg("-f", "lavfi", "-i", f"color=red:s=64x48:r={raw_rate}:d=4", "-c:v", "rawvideo", "raw.nut")
    if mjpeg:
        ffmpeg("-f", "lavfi", "-i", f"color=blue:{mjpeg}:d=4", "-c:v", "mjpeg", "mjpeg.nut")
    wrappers = Path("bin").absolute()
    wrappers.mkdir()
    for name in ("ffmpeg", "ffprobe"):
        (wrappers / name).write_text(WRAPPER.format(program=shutil.which(name)))
        (wrappers / name).chmod(0o755)

    program = cleave.with_env(PATH=f"{wrappers}:{os.environ['PATH']}")
    picture = program.render("image", "--camera", "/dev/null")
    assert picture.shape[:2] == (48, 64)
    assert ("red", "green", "blue")[picture[0, 0, :3].argmax()] == expected
