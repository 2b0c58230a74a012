"""The archive that `./dev bundle` makes."""

import json
import os
import platform
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from support.layer import assert_shared, under_layer
from support.pictures import assert_close, load, noise_bytes, save
from support.program import BUILD, ROOT, Cleave

ARCHIVE = BUILD / f"cleave-linux-{platform.machine()}.tar.xz"


@dataclass(frozen=True)
class Bundled(Cleave):
    program: Path = field(kw_only=True)

    def with_env(self, **variables):
        return Bundled(self.environment | variables, program=self.program)

    def command(self, *arguments):
        return [str(word) for word in (self.program, *arguments)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    subprocess.run([ROOT / "packaging/bundle/build", BUILD], check=True)
    parent = tmp_path_factory.mktemp("a folder: with; spaces")
    subprocess.run(["tar", "--extract", "--file", ARCHIVE], cwd=parent, check=True)
    assert [path.name for path in parent.iterdir()] == ["cleave"]
    return parent / "cleave"


@pytest.fixture
def bundled(cleave, folder):
    """Started through a link, as from a folder on the PATH."""
    Path("link").symlink_to(folder / "cleave")
    return Bundled(cleave.environment, program=Path("link").absolute())


def libraries_loaded(program, *arguments):
    """Each library's path by its name, as the dynamic linker tells them."""
    messages = program.with_env(LD_DEBUG="libs").run(*arguments).stderr
    return {Path(path).name: Path(path) for path in re.findall(r"calling init: (/.*)", messages)}


def names_in(folder):
    return {path.name for path in folder.glob("*.so*")}


@pytest.mark.slow
def test_it_leaves_room_for_a_compilers_front_end(folder):
    assert ARCHIVE.stat().st_size < 51e6
    assert not [
        name for name in names_in(folder / "lib/fallback") if re.search("LLVM|pocl|mesa|^libc\\.", name)
    ]


@pytest.mark.slow
def test_it_renders_a_users_stage_as_the_usual_program_does(cleave, bundled):
    arguments = ["invert.cl", "-i", save("photo.jpg", noise_bytes(36, 64, 3))]
    assert_close(bundled.render(*arguments), cleave.render(*arguments))


@pytest.mark.slow
def test_it_reads_heic_and_avif_with_its_own_decoders(bundled, folder):
    if "libde265" not in (folder / "lib/load-order").read_text():
        pytest.skip("this system's libheif has its decoders in plugins")
    grey = np.full((64, 64, 3), 120, np.uint8)
    Path("in").mkdir()
    for options in (["-o", "in/a.heic"], ["--avif", "-o", "in/b.avif"]):
        subprocess.run(["heif-enc", save("grey.png", grey), *options], check=True)
    loaded = libraries_loaded(bundled, "render", "image", "--each", "in", "-o", "{name}.png")
    codecs = [path for name, path in loaded.items() if re.match("lib(heif|de265|dav1d|aom|OpenEXR)", name)]
    assert {path.parent for path in codecs} == {folder / "lib"}
    for name in ("a.png", "b.png"):
        assert_close(load(name)[..., :3], grey, 2)


@pytest.mark.slow
def test_the_systems_libraries_win_over_the_fallbacks(bundled, folder):
    loaded = libraries_loaded(bundled, "devices")
    fallbacks = names_in(folder / "lib/fallback")
    assert {"libstdc++.so.6", "libz.so.1", "libzstd.so.1", "libX11.so.6", "libGL.so.1"} <= fallbacks
    assert fallbacks <= loaded.keys()
    assert {name for name, path in loaded.items() if folder in path.parents} == names_in(folder / "lib")


@pytest.mark.slow
def test_it_holds_every_library_but_glibcs(bundled, folder):
    loaded = libraries_loaded(bundled, "--version").keys()
    others = loaded - names_in(folder / "lib") - names_in(folder / "lib/fallback")
    assert "libc.so.6" in others
    assert all(re.match(r"ld-linux|lib(c|m|dl|pthread|rt)\.", name) for name in others), others


@pytest.mark.slow
def test_it_needs_no_gl_or_x_without_a_window(cleave, bundled, folder):
    source = Path(__file__).with_name("hide_libraries.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", "hide.so"], check=True)
    hiding = {"LD_AUDIT": str(Path("hide.so").absolute())}
    assert "cannot open shared object" in cleave.with_env(**hiding).run("list", status=127).stderr
    loaded = libraries_loaded(bundled.with_env(**hiding), "list")
    assert {loaded[name].parent for name in ("libGL.so.1", "libX11.so.6")} == {folder / "lib/fallback"}


@pytest.mark.slow
def test_children_get_no_library_path(bundled):
    Path("bin").mkdir()
    Path("bin/ffmpeg").write_text(f'#!/bin/sh\nenv >environment\nexec {shutil.which("ffmpeg")} "$@"\n')
    Path("bin/ffmpeg").chmod(0o755)
    program = bundled.with_env(PATH=f"{Path.cwd()}/bin:{os.environ['PATH']}")
    program.run("render", "image", "--camera", "test", "--frames", 2, "-o", "out.mp4")
    settings = {
        line for line in Path("environment").read_text().splitlines() if line.startswith(("LD_", "OCL_"))
    }
    assert settings == {f"{n}={v}" for n, v in program.environment.items() if n.startswith(("LD_", "OCL_"))}


@pytest.mark.slow
@pytest.mark.parametrize(("api", "options"), [("glx", []), ("egl", ["--egl"])])
def test_the_window_shares_under_the_layer(bundled, display, api, options):
    program = under_layer(bundled).with_env(**display)
    result = program.run("view", "field", "--size", "64x36", "--frames", 3, "--json", *options)
    assert json.loads(result.stdout)["interop"] == "shared"
    assert_shared(result.stderr, api, 3)


@pytest.mark.slow
def test_drivers_find_gl_in_the_global_scope(bundled):
    source = Path(__file__).with_name("find_gl.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", "find_gl.so"], check=True)
    program = bundled.with_env(OCL_ICD_VENDORS=str(Path("find_gl.so").absolute()))
    assert "GLX found, EGL found" in program.run("devices", status=1).stderr


@pytest.mark.slow
def test_every_library_has_its_licence(folder):
    licences = folder / "doc/licences"
    packages = dict(line.split()[:2] for line in (licences / "SOURCES").read_text().splitlines())
    assert packages.keys() | {"libcleave.so"} == names_in(folder / "lib") | names_in(folder / "lib/fallback")
    for name in [*packages.values(), "libimgui-dev", "fonts-inter", "common-licenses/LGPL-2.1"]:
        assert "copyright" in (licences / name).read_text().lower(), name


@pytest.mark.slow
def test_a_program_copied_out_of_its_folder_says_so(cleave, folder):
    alone = Bundled(cleave.environment, program=Path(shutil.copy(folder / "cleave", "alone")).absolute())
    assert "beside its folder `lib`" in alone.error("devices")
