"""Writes [[probe]] tables, and reads what `render --probes` writes."""

import csv

import numpy as np
from support.chains import toml


def probe(name, stage=None, **keys):
    keys = {"name": name, "stage": stage or name} | keys
    return "\n[[probe]]\n" + "".join(f"{key} = {toml(value)}\n" for key, value in keys.items())


def read_table(path):
    """The titles, and the rows as an array."""
    with open(path, newline="", encoding="utf-8") as file:
        titles, *rows = csv.reader(file)
    return titles, np.array(rows, dtype=float).reshape(-1, len(titles))


def probed(cleave, *arguments, to="out.npy"):
    """The rows of a render."""
    cleave.run("render", *arguments, "--probes", "probes.csv", "-o", to)
    return read_table("probes.csv")[1]
