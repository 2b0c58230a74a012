"""What cleave stores may be damaged, unwritable or written twice at once, and any save may be killed."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support.pictures import assert_close, load
from support.program import BUILD
from support.window import rendered

SMALL = ("--size", "96x54")
TUNE = ("tune", "field", "--seconds", 0, *SMALL)
DAMAGE = [b"", b"\0" * 4096, b'{"format": 1', b'{"format": 1, "process": "x", "chains": 3}', b"[" * 100_000]


def test_damaged_files_cost_nothing(cleave, open_window):
    expected = rendered(cleave, "field")
    for name in ("tuning", "unsaved"):
        folder = Path("state/cleave", name)
        (folder / "folder.json").mkdir(parents=True)
        (folder / "loop.json").symlink_to("loop.json")
        os.mkfifo(folder / "pipe.json")
        for number, content in enumerate(DAMAGE):
            (folder / f"{number}.json").write_bytes(content)
    assert_close(rendered(cleave, "field"), expected)
    window = open_window("--paused", closes_banner=False)
    window.expect(expected)
    assert window.quit()["results"][0]["variant"] == "split"


@pytest.mark.slow
def test_with_nowhere_to_store_only_tuning_fails(cleave, open_window):
    Path("state").write_text("a file in the folder's place stops root too")
    window = open_window("--paused")
    window.type_into("radius slider", "7")
    window.expect(rendered(cleave, "field", "--set", "radius=7"))
    window.quit()
    assert "cannot write" in cleave.run(*TUNE, status=1).stderr


@pytest.mark.slow
def test_tunings_at_once_leave_one_whole_result(cleave):
    runs = [subprocess.Popen(cleave.command(*TUNE), env=cleave.environment) for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    [file] = Path("state/cleave/tuning").iterdir()
    assert json.loads(file.read_text())["pipeline"] == "field"
    assert cleave.json("source", "field")["variant"] == "tuned"


@pytest.mark.slow_except(call="rename", name="out.png")
@pytest.mark.parametrize("call", ["write", "fsync", "rename"])
@pytest.mark.parametrize("name", ["out.png", "out.tif", "tuning"])
def test_a_kill_in_any_step_of_a_save_leaves_the_old_file(cleave, call, name):
    command = TUNE if name == "tuning" else ("render", "field", *SMALL, "-o", name)
    path = Path(cleave.json(*command).get("file", name))
    path.write_bytes(b"old")
    killer = cleave.with_env(LD_PRELOAD=str(BUILD / "tests/libsave_killer.so"), KILL_AT=call)
    killer.run(*command, status=-9)
    assert path.read_bytes() == b"old"
    cleave.run(*command)
    assert json.loads(path.read_text()) if name == "tuning" else load(path).shape[:2] == (54, 96)
