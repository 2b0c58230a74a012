"""What the lessons' tests share."""

import re
import tomllib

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
