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


# Each kind of fault, by words that only its message has.
FAULTS = {
    "launches": "launch(es)?, and should take",
    "stage": "should use a stage named",
    "cut": "there should be a cut",
    "items": "work-items for each pixel, and",
    "lanes": "active lanes, and",
    "coalescing": "coalescing, and",
    "conflicts": "has bank conflicts of",
    "accesses": "global accesses for each pixel, and",
    "operations": "operations for each pixel, and",
}


def reasons(mark):
    """Why an answer fails: the kinds of its findings and faults, and its first wrong picture."""
    wrong = [result for result in mark["results"] if not result["ok"]]
    return (
        {finding["kind"] for finding in mark["findings"]}
        | {kind for kind, words in FAULTS.items() if any(re.search(words, fault) for fault in mark["faults"])}
        | {f"pixels of {r['stage'] or r['set'] or 'the picture'}" for r in wrong[:1]}
    )
