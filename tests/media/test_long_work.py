"""Batches, progress, and work that is cut short."""

import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from support.pictures import assert_close, load, noise, noise_bytes, save
from support.program import DEADLINE_S

ENDLESS = ["render", "field", "--size", "64x64", "--frames", 10**8, "-o", "old.mp4"]


@pytest.fixture
def folders(cleave):
    for name in ("in", "out"):
        Path(name).mkdir()


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def test_a_bad_file_among_200_is_reported_and_the_rest_go_on(cleave, folders):
    pictures = {f"p{i:03}": noise_bytes(4 + i % 3, 5, 4) + np.uint8(i) for i in range(200)}
    for name, picture in pictures.items():
        save(f"in/{name}.png", picture)
    Path("in/p100.png").write_bytes(Path("in/p100.png").read_bytes()[:60])
    Path("in/.hidden").write_text("left out")
    result = cleave.run("render", "image", "--each", "in", "-o", "out/{name}.png", status=1)
    assert result.stderr.splitlines()[-2:] == [
        "cleave: cannot read in/p100.png: it is truncated",
        "cleave: 1 of 200 files failed",
    ]
    assert len(names("out")) == 199
    for name in names("out"):
        assert_close(load(f"out/{name}"), pictures[name[:4]])


def test_other_inputs_follow_each_file(cleave, folders):
    grids = noise(3, 4, 5)
    files = [save("in/50%d.npy", grids[0]), save("in/b.npy", grids[1])]
    cleave.run(
        "render", "subtract.cl", "-i", save("dark.npy", grids[2]), "-o", "out/{name}.npy", "--each", *files
    )
    for name, grid in zip(("50%d", "b"), grids, strict=False):
        assert_close(load(f"out/{name}.npy"), grid - grids[2])


@pytest.mark.parametrize(
    "files, output, victim",
    [
        (["a.png", "b.png"], "out/same.png", "the result for in/b.png"),
        (["a.png", "a.npy"], "out/{name}.png", "the result for in/a.png"),
        (["a.png", "b.png"], "out/../in/{name}.png", "the input in/a.png"),
        (["a.png", "a1.png"], "out/{name}%d.png", "the result for in/a1.png"),
        (["a.png", "a7.npy"], "in/{name}%d.npy", "the input in/a7.npy"),
    ],
)
def test_collisions_are_refused_beforehand(cleave, folders, files, output, victim):
    for name in files:
        save(f"in/{name}", noise_bytes(2, 2))
    assert f"would replace {victim}" in cleave.error("render", "image", "--each", "in", "-o", output)
    assert (names("in"), names("out")) == (sorted(files), [])


def test_skip_existing_resumes(cleave, folders):
    for name in "ab":
        save(f"in/{name}.npy", noise(2, 2))
    for name in ("out/a.png", "f1.png"):
        Path(name).write_text("done")
    report = cleave.json("render", "image", "--each", "in", "-o", "out/{name}.png", "--skip-existing")
    assert report["files"] == ["out/b.png"]
    report = cleave.json(
        "render", "clock.cl", "--size", "2x2", "--frames", 3, "-o", "f%d.png", "--skip-existing"
    )
    assert report["files"] == ["f0.png", "f2.png"]
    assert Path("out/a.png").read_text() == Path("f1.png").read_text() == "done"


def test_automatic_ranges_that_differ_are_a_warning_with_the_remedy(cleave, folders):
    save("in/a.npy", np.array([[1.0, 5.0]]))
    save("in/b.npy", np.array([[-2.0, 3.0]]))
    command = ["render", "colormap", "--each", "in", "-o", "out/{name}.png"]
    remedy = "--set colormap.max=5 --set colormap.min=-2"
    assert f"cannot be compared. For one range, add {remedy}" in cleave.run(*command).stderr
    assert "warning" not in cleave.run(*command, *remedy.split()).stderr


def wait_for(condition):
    deadline = time.monotonic() + DEADLINE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def old_file(cleave):
    """Requires, after the test, that the folder is as it was."""
    Path("old.mp4").write_text("whole")
    before = names()
    yield
    assert names() == before
    assert Path("old.mp4").read_text() == "whole"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_sees_progress_and_an_interruption_leaves_no_trace(cleave, old_file, ending):
    terminal, line = pty.openpty()
    process = subprocess.Popen(
        cleave.command(*ENDLESS),
        env=cleave.environment,
        stderr=line,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    )
    try:
        os.close(line)
        shown = ""
        while " left" not in shown:
            shown += os.read(terminal, 1000).decode()
        assert "of 100000000, " in shown
        wait_for(lambda: any(path.stat().st_size for path in Path().glob(".cleave-*")))
        process.send_signal(ending)
        assert process.wait(DEADLINE_S) == -ending
    finally:
        process.kill()
        os.close(terminal)


def test_a_dead_encoder_leaves_no_trace(cleave, old_file, tmp_path_factory):
    fake = tmp_path_factory.mktemp("bin") / "ffmpeg"
    fake.write_text("#!/bin/sh\nhead -c 100000 >/dev/null\nkill -9 $$\n")
    fake.chmod(0o755)
    broken = cleave.with_env(PATH=f"{fake.parent}:{os.environ['PATH']}")
    assert "cannot write old.mp4: ffmpeg stopped" in broken.error(*ENDLESS)


@pytest.mark.slow
@pytest.mark.parametrize("output", ["old.mp4", "new.tif", "new.jpg"])
def test_a_full_disk_leaves_no_trace(cleave, old_file, tmp_path_factory, output):
    source = tmp_path_factory.mktemp("source")
    for i in range(4):
        save(source / f"{i}.ppm", np.roll(noise_bytes(1400, 1400, 3), 101 * i))
    command = ["render", "image", "-i", source / "%d.ppm", "-o", output]

    def limit():  # a limit on a file's size fails a write just as a full disk does
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    message = cleave.run(*command, status=1, preexec_fn=limit).stderr.splitlines()[-1]
    assert f"cannot write {output}" in message and ("too large" in message or "size limit" in message)
