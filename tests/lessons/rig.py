"""What the lessons' tests share."""

import re
import shutil
import tomllib
from pathlib import Path

from support.program import ROOT

FOLDERS = {folder.name[3:]: folder for folder in sorted((ROOT / "assets" / "lessons").iterdir())}
NAMES = list(FOLDERS)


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


def edit(path, *changes):
    """Makes each (old, new) change, wherever `old` is."""
    text = Path(path).read_text()
    for old, new in changes:
        assert old in text, f"{path} has no {old!r}"
        text = text.replace(old, new)
    Path(path).write_text(text)


def hand_in(name, stem="mine", kernel=(), chain=()):
    """A lesson's model answer as a learner's two files, with changes to each."""
    toml, cl = Path(f"{stem}.toml"), Path(f"{stem}.cl")
    toml.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(FOLDERS[name] / "answer.toml", toml)
    shutil.copy(FOLDERS[name] / "answer.cl", cl)
    edit(toml, ("answer.cl", cl.name), *chain)
    edit(cl, *kernel)
    return str(toml)
