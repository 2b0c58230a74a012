"""A short way to write a stage's file, and to run it."""

from pathlib import Path

from library.rig import render


def source(text, path="mine.cl"):
    Path(path).write_text(text)
    return path


def run(cleave, text, *inputs, **settings):
    return render(cleave, source(text), *inputs, **settings)


def fused(*names):
    return f'[[variant]]\nname = "fused"\nfuse = [{list(names)!r}]\n[[variant]]\nname = "cut"\n'
