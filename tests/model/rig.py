"""Writes small kernels, and asks the modelled GPU about them."""

from pathlib import Path

HEAD = "kernel void tested(global const float* in, global float* out, int width, int height) {"
COUNTS = HEAD.replace("global float* out", "global uint* out")
IDS = "const int i = get_global_id(0), l = get_local_id(0), g = get_group_id(0);"
FENCE = "barrier(CLK_LOCAL_MEM_FENCE);"


def write_kernel(lines, group=64, head=HEAD, before=""):
    """The given lines are those from 1 on, and the launch has one dimension."""
    source = f"{before} {head} {IDS} " + "\n".join(lines) + "\n}\n"
    Path("tested.cl").write_text(f'{source}//@ group_size = [{group}, 1]\n//@ work_size = ["width", 1]\n')
    return "tested.cl"


def explained(cleave, lines, width=256, **form):
    report = cleave.json("explain", write_kernel(lines, **form), "--size", f"{width}x1")
    [kernel] = [each for each in report["kernels"] if each["kernel"] == "tested"]
    return kernel


def line_of(kernel, number):
    [line] = [line for line in kernel["lines"] if line["line"] == number]
    return line


def findings_of(kernel):
    return [(finding["kind"], finding["line"]) for finding in kernel["findings"]]
