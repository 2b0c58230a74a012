"""NVIDIA's library is found without a vendor file. A mock driver stands in for it."""

import subprocess
from pathlib import Path

import pytest
from support.pictures import noise_bytes, save


@pytest.fixture
def with_mock(cleave):
    """The program with the system's own drivers, and the mock on the library path."""
    source = Path(__file__).with_name("mock_driver.c")
    Path("temporary").mkdir()
    name = "libnvidia-opencl.so.1"
    subprocess.run(["cc", "-shared", "-fPIC", f"-Wl,-soname,{name}", source, "-o", name], check=True)
    return cleave.with_env(
        OCL_ICD_VENDORS="", LD_LIBRARY_PATH=str(Path.cwd()), TMPDIR=str(Path("temporary").absolute())
    )


def names(program):
    return [device["name"] for device in program.json("devices")["devices"]]


def test_it_is_listed_once_and_before_the_cpu(cleave, with_mock):
    found = names(with_mock)
    [cpu] = names(cleave)
    assert found.count("Mock GPU") == 1
    assert found.index("Mock GPU") < found.index(cpu)
    assert not list(Path("temporary").iterdir())


def test_a_list_for_another_loader_does_not_hide_it(with_mock):
    listed = with_mock.with_env(OCL_ICD_FILENAMES="libpocl.so.2:libnvidia-opencl.so.1")
    assert names(listed).count("Mock GPU") == 1


def test_the_trial_numbers_the_devices_alike(cleave, with_mock):
    arguments = ["invert.cl", "-i", save("photo.png", noise_bytes(18, 32, 3)), "--device", "cpu"]
    assert (with_mock.render(*arguments) == cleave.render(*arguments)).all()


def test_the_users_choice_of_drivers_stands(cleave, with_mock):
    assert names(with_mock.with_env(OCL_ICD_VENDORS=cleave.environment["OCL_ICD_VENDORS"])) == names(cleave)
