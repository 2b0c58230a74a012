"""Chains that tests share, and ways to write chains of the stages in simulation.cl."""

import json
from pathlib import Path

# Two stages with comments, which an edit in the window must keep.
COMMENTED_CHAIN = """format = 1

# Brighter first
[[stage]]
use = "gain.cl"
params = { amount = 2 }  # as far as it goes

[[stage]]
use = "invert.cl"
"""


def stage(function, name=None, **keys):
    use = function if "." in function or function.startswith("=") else f"simulation.cl:{function}"
    return {"name": name or function.strip("=").split(":")[-1], "use": use.strip("=")} | keys


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value)


def chain(*stages, path="chain.toml", tail="", **keys):
    """A function that begins with = is a built-in stage."""
    lines = ["format = 1", *(f"{key} = {toml(value)}" for key, value in keys.items())]
    for each in stages:
        lines += ["", "[[stage]]", *(f"{key} = {toml(value)}" for key, value in each.items())]
    Path(path).write_text("\n".join(lines) + "\n" + tail)
    return path


def counter(*more, size=(4, 4), restart=None, **keys):
    """A state that goes up by one at each step."""
    state = stage("level", "count", next="add") | ({"size": size} if size else {})
    return chain(state | ({"restart": restart} if restart else {}), stage("add"), *more, **keys)
