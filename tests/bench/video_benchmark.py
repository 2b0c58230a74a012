"""Filters a 1080p clip with cleave and with FFmpeg's program_opencl, and times each part of the work alone.

Both run the same kernel file on the first OpenCL device, and encode alike. It fails if their pictures differ,
if cleave is the slower, or if it takes over 1.25 times what its parts do.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KERNEL = """
kernel void sharpen(write_only image2d_t out, unsigned int frame, read_only image2d_t in) {
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float4 sides = read_imagef(in, edge, p - (int2)(1, 0)) + read_imagef(in, edge, p + (int2)(1, 0));
    write_imagef(out, p, 2 * read_imagef(in, edge, p) - sides / 2);
}
"""
FFMPEG = "ffmpeg -v error -nostdin -y"
TAGS = "-colorspace bt709 -color_primaries bt709 -color_trc bt709"
ENCODE = f"-c:v libx264 -preset veryfast -crf 18 {TAGS}"
DEVICE = "-init_hw_device opencl=cl:0.0 -filter_hw_device cl"
FILTERS = (
    "format=rgba,hwupload,program_opencl=source=sharpen.cl:kernel=sharpen,hwdownload,format=rgba,"
    "scale=out_color_matrix=bt709,format=yuv420p"
)


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def kernel_ms(bench: list[str]) -> float:
    kernels = json.loads(run(bench).stdout)["results"][0]["kernels"]
    return float(next(kernel["ms"]["median"] for kernel in kernels if kernel["stages"]))


def measure(cleave: str, frames: int, rounds: int) -> bool:
    Path("sharpen.cl").write_text(KERNEL)
    source = f"-f lavfi -i testsrc2=s=1920x1080:r=30 -frames:v {frames} -pix_fmt yuv420p"
    run(f"{FFMPEG} {source} {ENCODE} in.mp4".split())
    job = ["sharpen.cl", "-i", "in.mp4", "--device", "0"]
    commands = {
        "cleave": [cleave, "render", *job, "-o", "ours.mp4"],
        "program_opencl": f"{FFMPEG} {DEVICE} -i in.mp4 -vf {FILTERS} {ENCODE} theirs.mp4".split(),
        "decoding alone": f"{FFMPEG} -i in.mp4 -f null -".split(),
        "encoding alone": f"{FFMPEG} -i ours.y4m {ENCODE} again.mp4".split(),
    }
    # The first runs fill the driver's cache of kernels. After them, turns are taken, so noise falls on all.
    run(commands["cleave"])
    run([*commands["program_opencl"][:-1], "-frames:v", "1", "theirs.mp4"])
    run(f"{FFMPEG} -i ours.mp4 ours.y4m".split())
    bench = [cleave, "bench", *job, "--frames", str(frames), "--json"]
    samples = [
        {name: 1000 * seconds(command) / frames for name, command in commands.items()}
        | {"kernel alone": kernel_ms(bench)}
        for _ in range(rounds)
    ]

    device = json.loads(run([cleave, "devices", "--json"]).stdout)["devices"][0]
    shares_cores = device["type"] == "cpu"

    def of_parts(ms: dict[str, float]) -> float:
        parts = [value for name, value in ms.items() if name.endswith("alone")]
        return ms["cleave"] / (sum(parts) if shares_cores else max(parts))

    overlap = statistics.median(map(of_parts, samples))
    of_peer = statistics.median(ms["cleave"] / ms["program_opencl"] for ms in samples)
    report = run(f"{FFMPEG} -v info -i ours.mp4 -i theirs.mp4 -lavfi psnr -f null -".split()).stderr
    likeness = float(re.findall(r"PSNR y:(\S+)", report)[0])

    print(f"{device['name']}; {frames} frames of 1920x1080; median of {rounds}, with start-up")
    for name in samples[0]:
        print(f"{name:>16} {statistics.median(ms[name] for ms in samples):6.1f} ms a frame")
    print(f"cleave takes {of_peer:.2f}x of program_opencl's time,", end=" ")
    print(f"and {overlap:.2f}x of {'the sum' if shares_cores else 'the slowest'} of its parts.")
    print(f"Their luma agrees to {likeness:.1f} dB.")
    return of_peer < 1 and overlap <= 1.25 and likeness > 35


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cleave", type=Path, help="the program")
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    cleave = str(arguments.cleave.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(0 if measure(cleave, arguments.frames, arguments.rounds) else 1)


if __name__ == "__main__":
    main()
