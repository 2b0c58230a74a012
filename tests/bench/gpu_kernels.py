"""Compiles every GPU kernel for NVIDIA and AMD, and tables what each uses. No kernel is run.

It fails if a target is missed. docs/gpu-kernels.md explains the columns and the targets.
"""

import argparse
import hashlib
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gpu_compilers import AMD_GPU, NVIDIA_GPU, Amd, Nvidia, Usage
from gpu_sources import Kernel, all_kernels
from gpu_strides import A_ROW, Stride, widest_stride

MOST_REGISTERS = 64
WIDEST_STRIDE = 32  # bytes: the least that a GPU fetches
FULL_GPU = 132 * 2048  # work-items: an H100's compute units, and the most that each holds at once
LEAST_FILLS = 3

FAMILIES = ("pipelines", "library", "engine", "demos", "lessons")
COLUMNS = "{:<58} {:>9} {:>7} {:>9} {:>6} {:>6} {:>7} {:>6}  {}"


@dataclass(frozen=True)
class Findings:
    nvidia: Usage
    amd: Usage
    stride: Stride


def kept(folder: Path, suffix: str, compiler: Callable[[str], str], source: str) -> str:
    """A compiler's output, which stays on disk both to be read and to save compiling it again."""
    path = folder / f"{hashlib.sha256(source.encode()).hexdigest()[:16]}.{suffix}"
    if not path.exists():
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_text(compiler(source))
        unfinished.rename(path)
    return path.read_text()


def silence_errors() -> None:
    """NVIDIA's library prints a count of its warnings there. Its errors are in the log that it returns."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stderr.fileno())


def examine(nvidia: Nvidia, amd: Amd, folder: Path, kernel: Kernel) -> Findings:
    try:
        ptx = kept(folder, f"{NVIDIA_GPU}.ptx", nvidia.ptx, kernel.source)
        assembly = kept(folder, f"{AMD_GPU}.s", amd.assembly, kernel.source)
        return Findings(
            nvidia.usage(ptx, kernel.name), amd.usage(assembly, kernel.name), widest_stride(ptx, kernel.name)
        )
    except RuntimeError as error:
        raise RuntimeError(f"{label_of(kernel)}: {error}") from None


def misses(kernel: Kernel, found: Findings) -> list[str]:
    is_core = kernel.family in ("pipelines", "library", "engine")
    targets = {
        "spills": found.nvidia.spilled + found.amd.spilled == 0,
        "registers": not is_core or max(found.nvidia.registers, found.amd.registers) <= MOST_REGISTERS,
        # Lessons show slow ways on purpose. The yardstick's stride is an argument, which is 1 on a GPU.
        "stride": kernel.family == "lessons"
        or kernel.owner == "yardsticks"
        or (found.stride or 0) <= WIDEST_STRIDE,
        # `gpu-tall` is there to trade work-items for less repeated work, and runs only if it wins a race.
        "fills": kernel.family == "lessons"
        or kernel.shape == "gpu-tall"
        or not kernel.is_4k
        or kernel.work_items >= LEAST_FILLS * FULL_GPU,
    }
    return [target for target, is_met in targets.items() if not is_met]


def label_of(kernel: Kernel) -> str:
    notes = ", ".join(note for note in (kernel.form, "tall" * (kernel.shape == "gpu-tall")) if note)
    return f"{kernel.owner}: {kernel.name}" + (f" ({notes})" if notes else "")


def row_of(kernel: Kernel, found: Findings) -> str:
    nvidia, amd, missed = found.nvidia, found.amd, misses(kernel, found)
    return COLUMNS.format(
        label_of(kernel),
        f"{nvidia.registers}/{amd.registers}",
        f"{nvidia.spilled}/{amd.spilled}",
        f"{nvidia.private}/{amd.private}",
        max(nvidia.local, amd.local),
        "-" if found.stride is None else "a row" if found.stride == A_ROW else f"{found.stride:g}",
        kernel.groups or "-",
        f"{kernel.work_items / FULL_GPU:.1f}" if kernel.is_4k else "-",
        f"MISSED: {', '.join(missed)}" if missed else "",
    ).rstrip()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cleave", type=Path, help="the built program; the compilers are kept beside it")
    parser.add_argument("names", nargs="*", help="only these pipelines, stages, lessons or engine files")
    options = parser.parse_args()
    cleave = options.cleave.resolve()
    folder = cleave.parent / "gpu-kernels"
    kernels = sorted(all_kernels(cleave, options.names), key=lambda kernel: FAMILIES.index(kernel.family))
    if not kernels:
        parser.error(f"no kernel belongs to {' or '.join(options.names)}; see `cleave list`")

    # NVIDIA's library is loaded into the process that calls it, so each job has a process of its own.
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), initializer=silence_errors) as pool:
        results = list(pool.map(partial(examine, Nvidia(folder), Amd(), folder), kernels))

    print(f"Compiled, not run. Pairs are NVIDIA {NVIDIA_GPU} / AMD {AMD_GPU}. Memory is in bytes.")
    headings = ("registers", "spills", "private", "local", "stride", "groups", "fills", "")
    for family in FAMILIES:
        rows = [row_of(k, found) for k, found in zip(kernels, results, strict=True) if k.family == family]
        if rows:
            print("", COLUMNS.format(family.upper(), *headings).rstrip(), *dict.fromkeys(rows), sep="\n")
    failures = sum(bool(misses(*pair)) for pair in zip(kernels, results, strict=True))
    print(f"\n{failures} of {len(kernels)} kernels miss a target.")
    return int(failures > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except RuntimeError as failure:
        sys.exit(str(failure))
