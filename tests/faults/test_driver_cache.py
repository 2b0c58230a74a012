"""PoCL aborts at a damaged cache and has no device without one. Under cleave, either costs only time."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support.desktop import wait_for
from support.pictures import assert_close, load, noise, save
from support.program import Cleave

PICTURE = noise(5, 7)
JOB = ("image", "-i", "in.npy")
DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "scrambled within": lambda content: content[:64] + content[:63:-1],
}


@pytest.fixture
def own(cleave):
    """The program, left to look after the cache."""
    save("in.npy", PICTURE)
    Path("tmp").mkdir()
    folders = {"XDG_CACHE_HOME": str(Path("cache").resolve()), "TMPDIR": str(Path("tmp").resolve())}
    return Cleave({k: v for k, v in cleave.environment.items() if k != "POCL_CACHE_DIR"} | folders)


def kernels(folder="cache"):
    """When each built file was written."""
    return {
        path: path.stat().st_mtime_ns for path in Path(folder).rglob("*") if path.suffix in {".so", ".bc"}
    }


def tokens():
    return list(Path("cache/cleave/running").glob(".*"))


def held_open(own):
    """A process that has the cache, and waits for its input."""
    os.mkfifo("late.npy")
    process = subprocess.Popen(
        own.command("render", "image", "-i", "late.npy", "-o", "x.npy"), env=own.environment
    )
    wait_for(tokens, "its token")
    return process


@pytest.mark.slow_except(damage="emptied")
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_built_again(own, damage):
    own.render(*JOB)
    assert kernels()
    time.sleep(0.02)  # files' times move in ticks
    for path in kernels():
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert_close(own.render(*JOB), PICTURE)


@pytest.mark.slow
def test_so_it_is_while_another_process_has_it_open(own):
    own.run("list")
    with held_open(own) as process:
        try:
            test_a_damaged_cache_is_built_again(own, "emptied")
        finally:
            process.terminate()


@pytest.mark.slow
def test_a_reader_that_stops_early_costs_no_kernels(own):
    own.render(*JOB)
    built = kernels()
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run(own.command("source", "field"), env=own.environment, stdout=writing, check=False)
    os.close(writing)
    assert ended.returncode == -signal.SIGPIPE
    own.run("list")
    assert kernels() == built != {}


@pytest.mark.slow
def test_a_link_in_its_place_is_not_swept(own):
    Path("cache/cleave").mkdir(parents=True)
    Path("papers").mkdir()
    Path("cache/cleave/pocl").symlink_to("../../papers")
    own.run("list")
    time.sleep(0.02)
    Path("papers/thesis.txt").touch()
    assert_close(own.render(*JOB), PICTURE)
    assert os.listdir("papers") == ["thesis.txt"]


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_root_leaves_a_users_cache_alone(own):
    own.run("list")
    os.chown("cache/cleave/pocl", 65534, -1)
    assert_close(own.render(*JOB), PICTURE)
    assert kernels("tmp") and not kernels()


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "is_kept"), [(signal.SIGINT, True), (signal.SIGKILL, False)])
def test_a_whole_cache_is_kept_unless_a_run_ends_badly(own, ending, is_kept):
    own.render(*JOB)
    built = kernels()
    with held_open(own) as process:
        process.send_signal(ending)
    own.run("list")
    assert kernels() == (built if is_kept else {})
    assert built and not tokens()


@pytest.mark.slow
def test_nothing_is_swept_from_under_a_running_process(own):
    own.run("list")
    with held_open(own) as process:
        own.render(*JOB)
        built = kernels()
        own.run("list")
        process.terminate()
    assert kernels() == built != {}


@pytest.mark.slow
def test_old_kernels_are_dropped(own):
    own.render(*JOB)
    old, *others = kernels()
    os.utime(old, (0, time.time() - 61 * 86400))
    own.run("list")
    assert set(kernels()) == set(others) != set()


@pytest.mark.slow
def test_many_may_fill_it_at_once(own):
    runs = [
        subprocess.Popen(own.command("render", *JOB, "-o", f"{n}.npy"), env=own.environment) for n in range(3)
    ]
    assert [run.wait() for run in runs] == [0] * 3
    for n in range(3):
        assert_close(load(f"{n}.npy"), PICTURE)


@pytest.mark.slow
def test_a_temporary_folder_stands_in_unless_others_may_write_to_it(own):
    Path("cache").write_text("a file in the folder's place stops root too")
    assert_close(own.render(*JOB), PICTURE)
    assert kernels("tmp")
    Path(f"tmp/cleave-{os.geteuid()}").chmod(0o777)
    assert "set POCL_CACHE_DIR" in own.run("devices", status=1).stderr
