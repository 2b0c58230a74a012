"""Every kernel that cleave gives to a GPU, with its launch at 3840x2160."""

import json
import math
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
WIDTH, HEIGHT = 3840, 2160
SHAPES = ("gpu", "gpu-generated", "gpu-tall")
TO_IMAGE = "#define TARGET_IS_IMAGE\n"


@dataclass(frozen=True)
class Kernel:
    family: str  # pipelines, library, engine, demos or lessons
    owner: str
    name: str
    form: str
    source: str
    work_items: int
    groups: int | None  # None where the driver chooses them
    is_4k: bool  # it reads or writes a whole picture of that size
    shape: str = SHAPES[0]


def report_of(*command: str | Path) -> Any:
    done = subprocess.run([*command, "--json"], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def blank_picture(path: Path, *sides: int) -> Path:
    """A NumPy file of zeros, made without NumPy."""
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {sides}}}".ljust(117) + "\n"
    with path.open("wb") as file:
        file.write(b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode())
        file.truncate(file.tell() + 4 * math.prod(sides))
    return path


def launches(cleave: Path, family: str, owner: str, form: str, *options: str | Path) -> Iterator[Kernel]:
    for shape in SHAPES if family in ("pipelines", "library") else SHAPES[:1]:
        plan = report_of(cleave, "source", owner, "--untuned", "--shape", shape, *options)
        before = [WIDTH, HEIGHT]
        for i, launch in enumerate(plan["kernels"]):
            items, group = math.prod(launch["work_size"]), launch["group_size"]
            # A stage's pass may read a whole picture to make a small one. A demo's kernel with one row of
            # work-items has one for each particle, and the governor sets their number.
            pictures = [launch["size"], before] if family == "library" else [launch["size"]]
            has_particles = family == "demos" and launch["work_size"][1] == 1
            kernel = Kernel(
                family=family if launch["stages"] else "engine",
                owner=owner,
                name=launch["kernel"],
                form=form,
                source=launch["source"],
                work_items=items,
                groups=items // math.prod(group) if group else None,
                is_4k=[WIDTH, HEIGHT] in pictures and not has_particles,
                shape=shape,
            )
            yield kernel
            if launch["kernel"] != "convert":
                before = launch["size"]
            # With sharing, the last kernel writes the texture.
            if i + 1 == len(plan["kernels"]) and "Rgba8Target" in kernel.source:
                yield replace(kernel, form=f"{form} to image".strip(), source=TO_IMAGE + kernel.source)


def planned_kernels(cleave: Path, owners: list[str]) -> Iterator[Kernel]:
    listing, size = report_of(cleave, "list"), ("--size", f"{WIDTH}x{HEIGHT}")
    for entries in listing.values():
        entries[:] = [entry for entry in entries if not owners or entry["name"] in owners]
    with tempfile.TemporaryDirectory() as folder:
        grey = blank_picture(Path(folder, "grey.npy"), HEIGHT, WIDTH)
        colour = blank_picture(Path(folder, "colour.npy"), HEIGHT, WIDTH, 4)
        vectors = blank_picture(Path(folder, "vectors.npy"), HEIGHT, WIDTH, 2)
        for entry in listing["pipelines"]:
            name = entry["name"]
            inputs = ["-i", str(colour)] * entry["inputs_needed"]
            family = "demos" if (ROOT / "assets" / "demos" / name).is_dir() else "pipelines"
            for variant in entry["variants"]:
                yield from launches(cleave, family, name, "", "--variant", variant, *inputs, *size)
        for entry in listing["stages"]:
            name, count = entry["name"], len(entry["inputs"])
            if count == 0:
                yield from launches(cleave, "library", name, "", *size)
            forms = {"data": vectors} if name == "vectors" else {"grey": grey, "colour": colour}
            for form, picture in forms.items() if count else ():
                sized = size if name in ("cubic", "plot") else ()
                inputs = ["-i", str(picture)] * count
                yield from launches(cleave, "library", name, form, *inputs, *sized)
                if name == "cubic":
                    yield from launches(cleave, "library", name, form, "-i", picture, "--size", "4x4")
        for entry in listing["lessons"]:
            for variant in entry["variants"]:
                yield from launches(cleave, "lessons", entry["name"], "", "--variant", variant)


def expanded(path: Path, included_once: set[Path] | None = None) -> str:
    """A file with its includes in place."""
    seen = set() if included_once is None else included_once
    text = path.read_text()
    if path.resolve() in seen:
        return ""
    if "#pragma once" in text:
        seen.add(path.resolve())
    text = text.replace("#pragma once", "")
    return re.sub(r'#include "(.+)"', lambda found: expanded(path.parent / found[1], seen), text)


def engine_kernels() -> Iterator[Kernel]:
    """Those that `cleave source` does not print, with the macros and groups that the engine gives them."""

    def kernel(file: str, name: str, form: str, pixels_each: int, group: int, **macros: object) -> Kernel:
        defines = "".join(f"#define {macro} {value}\n" for macro, value in macros.items())
        items = WIDTH * HEIGHT // pixels_each
        source = defines + expanded(ROOT / "kernels" / "engine" / file)
        return Kernel("engine", Path(file).stem, name, form, source, items, items // group, True)

    def layout(name: str, pixel: str) -> str:
        return f"DEFINE_INTERLEAVED({name}, {pixel}, {pixel})"

    rgba = {"SAMPLE": "uchar", "WHITE": "255.0f", "CHANNELS": 4, "IS_DATA": 0}
    yuv = {"PLANES": 1, "SAMPLE": "uchar", "BITS": 8, "HALF_WIDTH": 1, "HALF_HEIGHT": 1, "FIELDS": 1}
    yuv |= {"CHROMA": 1, "ALPHA": 0, "REVERSIBLE": 0, "CLAMPS": 1}
    colour = {
        "DEFINE_PICTURE": layout("picture", "float4"),
        "AS_FLOAT4(p)": "p",
        "CHANNELS": 3,
        "IS_COLOUR": 1,
    }
    yield kernel("measure_gpu.cl", "range", "", 8, 128, **colour)
    yield kernel("measure_gpu.cl", "histogram", "", 8, 128, **colour)
    yield kernel("until.cl", "test_for_stop", "", 16, 128, DEFINE_TEST=layout("test", "float"))
    yield kernel("until.cl", "keep_if_last", "", 16, 128, DEFINE_TEST=layout("test", "float"))
    yield kernel("yardsticks.cl", "copy", "", 1, 256)
    yield replace(kernel("self_test.cl", "self_test", "", 1, 128), groups=None, is_4k=False)
    for form, pixel in (("grey", "float"), ("colour", "float4"), ("8-bit", "Rgba8")):
        yield kernel(
            "resample.cl",
            "resample",
            form,
            1,
            128,
            TYPE=pixel,
            BLENDS=int(pixel != "Rgba8"),
            DEFINE_STATE=layout("state", pixel),
        )
        yield kernel("pack.cl", "pack", f"{form} to YUV", 4, 64, FROM_TYPE=pixel, **yuv)
        yield kernel("pack.cl", "pack", form, 1, 64, FROM_TYPE=pixel, **rgba)
        pictures: dict[str, object] = {}
        for side in ("SHOWN", "OTHER"):
            pictures[f"DEFINE_{side}"] = layout(side.lower(), pixel)
            pictures[f"{side}_AS_COLOUR(p)"] = "p" if pixel == "float4" else f"float4_from_{pixel}(p)"
            pictures |= {f"{side}_DATA_CHANNELS": 0, f"{side}_IS_SRGB": 0}
        view = kernel("view.cl", "view", form, 1, 128, **pictures)
        yield from (view, replace(view, form=f"{form} to image", source=TO_IMAGE + view.source))
    for form, pixel, image in (("grey", "float", 0), ("colour", "float4", 0), ("image", "float4", 1)):
        target = {"TO_TYPE": pixel, "TO_IMAGE": image}
        yield kernel("unpack.cl", "unpack", f"YUV to {form}", 1, 64, **yuv, **target)
        yield kernel("unpack.cl", "unpack", f"to {form}", 1, 64, **rgba, **target)
    for form, image in (("from image", 0), ("to image", 1)):
        sides = {"FROM_TYPE": "float4", "TO_TYPE": "float4", "FROM_IMAGE": 1 - image, "TO_IMAGE": image}
        sides |= {
            "DEFINE_FROM": layout("from", "float4"),
            "DEFINE_TO": layout("to", "float4"),
            "CONVERTED_PIXEL(p)": "p",
        }
        yield kernel("convert.cl", "convert", form, 1, 128, **sides)


def all_kernels(cleave: Path, owners: list[str]) -> list[Kernel]:
    """Of those pipelines, stages, lessons or engine files, or else of all. Each is listed once."""
    kernels = [*planned_kernels(cleave, owners)]
    kernels += [kernel for kernel in engine_kernels() if not owners or kernel.owner in owners]
    distinct: dict[tuple[str, str, int], Kernel] = {}
    for kernel in kernels:
        distinct.setdefault((kernel.name, kernel.source, kernel.work_items), kernel)
    return list(distinct.values())
