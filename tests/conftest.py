"""Fixtures for the end-to-end tests."""

import os
import shutil
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import desktop, program, window  # noqa: E402

# A shell's background job ignores this signal, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def has_parameters(case, wanted):
    given = case.callspec.params
    return all(
        given[name] in value if isinstance(value, set) else given[name] == value
        for name, value in wanted.items()
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_pycollect_makeitem(name):
    """Marks a function's cases as `slow_except` asks. It is an error if that leaves none for every day."""
    cases = (yield).get_result()
    if not isinstance(cases, list) or not (marker := cases[0].get_closest_marker("slow_except")):
        return
    others = [case for case in cases if not has_parameters(case, marker.kwargs)]
    if len(others) == len(cases):
        raise pytest.Collector.CollectError(f"{name}: slow_except({marker.kwargs}) matches no case")
    for case in others:
        case.add_marker("slow")


@pytest.fixture
def tmp_path(tmp_path, request):
    """Only a failed test leaves its files. Otherwise a later run would spend many seconds deleting them."""
    failures = request.session.testsfailed
    yield tmp_path
    if request.session.testsfailed == failures:
        shutil.rmtree(tmp_path, ignore_errors=True)


@pytest.fixture
def cleave(tmp_path, monkeypatch):
    """The program, with no display. It and the test work in a scratch folder that holds the test stages."""
    shutil.copytree(Path(__file__).parent / "support" / "stages", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return program.Cleave(program.plain_environment())


@pytest.fixture(scope="session")
def display(tmp_path_factory):
    """The variables that lead to the test display, once it has a window manager."""
    with desktop.window_manager(tmp_path_factory.mktemp("openbox")):
        yield {"DISPLAY": os.environ["DISPLAY"], "XDG_SESSION_TYPE": "x11"}


@pytest.fixture
def open_window(cleave, display):
    """Starts `cleave view`, and stops whatever the test leaves running."""
    windows = []

    def start(*arguments, program=cleave, scale=1, closes_banner=True, waits_for_drawing=True):
        windows.append(window.Window(program.with_env(**display), arguments, scale))
        windows[-1].wait_until_open(closes_banner, waits_for_drawing)
        return windows[-1]

    yield start
    for opened in windows:
        opened.kill()


@pytest.fixture
def sample():
    """Finds a file among the samples, which are not part of the project."""
    folder = Path(os.environ.get("CLEAVE_SAMPLES", program.ROOT.parent / "shared" / "samples")).resolve()

    def find(name):
        if not (folder / name).exists():
            pytest.skip(f"there is no {folder / name}; CLEAVE_SAMPLES names another folder")
        return folder / name

    return find
