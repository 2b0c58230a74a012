"""What the lessons' tests share."""

import re
import shutil
import tomllib
from pathlib import Path

from support.program import ROOT


def folders_in(course):
    return {folder.name[3:]: folder for folder in sorted((ROOT / "assets" / course).iterdir())}


PUZZLES, NAMES = list(folders_in("puzzles")), list(folders_in("lessons"))
FOLDERS = folders_in("puzzles") | folders_in("lessons")


def chain_of(name):
    return tomllib.loads((FOLDERS[name] / f"{name}.toml").read_text())


def variants_of(name):
    return [variant["name"] for variant in chain_of(name)["variant"]]


def text_of(name):
    return (FOLDERS[name] / f"{name}.md").read_text()


def blocks_of(text, *languages):
    """The bodies of the fenced blocks in those languages."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    return [body for language, body in blocks if language in languages]


def tables_of(text):
    """Each table as rows of cells, with its heading first."""
    tables = re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE)
    return [
        [
            [cell.strip(" `") for cell in row[1:-1].split("|")]
            for row in table.splitlines()
            if "---" not in row
        ]
        for table in tables
    ]


def edit(path, *changes):
    """Makes each (old, new) change, wherever `old` is."""
    text = Path(path).read_text()
    for old, new in changes:
        assert old in text, f"{path} has no {old!r}"
        text = text.replace(old, new)
    Path(path).write_text(text)


def hand_in(name, stem="mine", kernel=(), chain=(), base="answer"):
    """A lesson's model answer or starter as a learner's two files, with changes to each."""
    toml, cl = Path(f"{stem}.toml"), Path(f"{stem}.cl")
    toml.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(FOLDERS[name] / f"{base}.toml", toml)
    shutil.copy(FOLDERS[name] / f"{base}.cl", cl)
    edit(toml, *chain, (f"{base}.cl", cl.name))
    edit(cl, *kernel)
    return str(toml)
