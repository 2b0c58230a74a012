"""`cmake --install`, and the Debian package."""

import re
import subprocess
from pathlib import Path

import pytest
from support.pictures import assert_close, load
from support.program import BUILD, ROOT


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a prefix")
    output("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.mark.slow
def test_the_package_holds_what_is_installed_and_works_from_any_folder(cleave, prefix):
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
    [package] = Path().glob("cleave_*.deb")
    output("dpkg-deb", "--extract", package, "root")
    assert files_in(Path("root/usr")) == files_in(prefix)
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libglfw3", "libopencl", "opencl-icd"))

    arguments = ["fluid", "--size", "64x36"]
    output("root/usr/bin/cleave", "render", *arguments, "-o", "theirs.npy", env=cleave.environment)
    assert_close(load("theirs.npy"), cleave.render(*arguments))


def test_the_desktop_entry_is_valid_and_has_its_icon(prefix):
    assert not output("desktop-file-validate", prefix / "share/applications/cleave.desktop")
    assert (prefix / "share/icons/hicolor/scalable/apps/cleave.svg").exists()


def test_the_manual_page_has_every_command(cleave, prefix):
    page = (prefix / "share/man/man1/cleave.1").read_text()
    listed = re.findall(
        r"^  (\w+) ", cleave.run("--help").stdout.lower().partition("commands:")[2], re.MULTILINE
    )
    assert sorted(re.findall(r"^\.TP\n\.B (\w+)$", page, re.MULTILINE)) == sorted(listed)


def test_the_manuals_links_hold(prefix):
    pages = list((prefix / "share/doc/cleave").rglob("*.md"))
    prose = {page: re.sub(r"`[^`\n]+`", "", page.read_text()) for page in pages}
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", prose[page])]
    assert len(links) > 50
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_fonts_and_colour_maps_are_credited(prefix):
    folder = prefix / "share/doc/cleave"
    owners = {
        "fonts-inter": "Inter Project",
        "fonts-jetbrains-mono": "JetBrains",
        "python-matplotlib-data": "Matplotlib",
    }
    for package, owner in owners.items():
        assert owner in (folder / "licences" / package).read_text()
    for table in (ROOT / "assets/tables").iterdir():
        assert f"`{table.stem}`" in (folder / "CREDITS.md").read_text()
