"""The decisions of the script `dev`, on a made-up machine whose tools only print how they were called."""

import json
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "dev"
REAL_TOOLS = [
    "bash",
    "cat",
    "dirname",
    "env",
    "grep",
    "mkdir",
    "readlink",
    "rm",
    "sed",
    "sort",
    "tail",
    "touch",
]
INTEL, AMD, NVIDIA = "0x8086", "0x1002", "0x10de"

# Each fake is a bash script; $STATE holds its lists of packages.
FAKE_TOOLS = {
    "id": 'cat "$STATE/uid"',
    "sudo": 'echo "[sudo]"; exec "$@"',
    "dpkg-query": 'sed "s/^/installed /" "$STATE/installed"; echo "config-files libpng-dev"',
    "apt-cache": 'cat "$STATE/available"',
    "apt-get": """
        echo "[apt-get $*] $DEBIAN_FRONTEND"
        [[ ! -e $STATE/$1-fails ]] || exit 100
        if [[ $1 == update ]]; then
            cat "$STATE/online" >"$STATE/available"
        else
            printf '%s\\n' "${@:4}" >>"$STATE/installed"
        fi""",
    "cmake": 'echo "[cmake $*]"',
    "nproc": "echo 2",
    "ctest": 'echo "[ctest $*]"',
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_program(path, body):
    write(path, f"#!/usr/bin/env bash\n{body}\n")
    path.chmod(0o755)


class Machine:
    """Debian 13 with nothing installed, seen by a user with sudo."""

    def __init__(self, folder):
        self.folder = folder
        self.project = folder / "a project"
        write_program(self.project / "build/cleave", 'printf "%s\\n" "$PWD" "$@"; exit "${STATUS:-0}"')
        write_program(self.project / "build/peers/peers", 'echo "peers $*"')
        shutil.copy(SCRIPT, self.project)
        for name, body in FAKE_TOOLS.items():
            write_program(folder / "bin" / name, body)
        for name in REAL_TOOLS:
            (folder / "bin" / name).symlink_to(shutil.which(name))
        self.set("uid", "1000")
        self.set("installed")
        self.set_release("libcatch2-dev", "catch2", "libhalide19-dev", "libhalide19-doc", "mesa-opencl-icd")

    def set(self, name, *lines):
        write(self.folder / name, "".join(f"{line}\n" for line in lines))

    def set_release(self, *packages):
        self.set("available", *packages)
        self.set("online", *packages)

    def installed(self):
        return (self.folder / "installed").read_text().split()

    def remove_tool(self, name):
        (self.folder / "bin" / name).unlink()

    def add_card(self, vendor, pci_class="0x030000", model="0x1234"):
        for name, value in {"vendor": vendor, "class": pci_class, "device": model}.items():
            self.set(f"sys/bus/pci/devices/{vendor}-{pci_class}/{name}", value)

    def dev(self, *args, status=0, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **environment):
        environment |= {"PATH": self.folder / "bin", "STATE": self.folder, "CLEAVE_SYSTEM_ROOT": self.folder}
        result = subprocess.run(
            [self.project / "dev", *args],
            cwd=self.folder,
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            timeout=30,
        )
        assert result.returncode == status, result.stderr
        return result

    def run_on_terminal(self, typed):
        """What `./dev run` shows to someone who types this."""
        try:
            keyboard, terminal = pty.openpty()
        except OSError as error:
            pytest.skip(f"this system has no terminals to give: {error}")
        with open(keyboard, "r+b", buffering=0) as user, open(terminal, "wb", buffering=0) as screen:
            user.write(typed.encode())
            self.dev("run", stdin=screen, stderr=screen)
            screen.write(b"[end]")
            shown = b""
            while b"[end]" not in shown:
                shown += os.read(keyboard, 4096)
        return shown.decode()


@pytest.fixture
def bare(tmp_path):
    return Machine(tmp_path.resolve())


@pytest.fixture
def ready(bare):
    bare.dev("build")
    return bare


def test_packages_are_listed_before_sudo(bare):
    before_sudo, after_sudo = bare.dev("build").stderr.split("[sudo]", 1)
    assert {"g++", "libpng-dev", "pocl-opencl-icd"} <= set(bare.installed())
    assert set(bare.installed()) <= set(before_sudo.split())
    assert "[apt-get" not in before_sudo
    assert after_sudo.index("[apt-get update]") < after_sudo.index("[apt-get install --yes --no-install-rec")
    assert after_sudo.count("] noninteractive") == 2


def test_nothing_is_installed_when_nothing_is_missing(ready):
    said = ready.dev("build").stderr
    assert "sudo" not in said and "apt-get" not in said
    assert "--target cleave]" in said


def test_only_what_is_missing_is_installed(ready):
    ready.set("installed", *(name for name in ready.installed() if name != "cmake"), "cmake-data")
    assert "--no-install-recommends cmake]" in ready.dev("build").stderr


def test_root_needs_no_sudo(bare):
    bare.remove_tool("sudo")
    bare.set("uid", "0")
    bare.dev("build")
    assert "cmake" in bare.installed()


def test_a_user_without_sudo_is_given_the_command(bare):
    bare.remove_tool("sudo")
    said = bare.dev("build", status=1).stderr
    assert "As root, run: apt-get install g++" in said
    assert "[cmake" not in said


def test_without_apt_the_needs_are_named_and_the_build_goes_on(bare):
    for tool in ("apt-get", "apt-cache", "dpkg-query"):
        bare.remove_tool(tool)
    bare.add_card(AMD)
    said = bare.dev("run").stderr
    assert "libglfw3-dev" in said and "AMD GPU" in said and "--target cleave]" in said


def test_a_failed_update_is_survived_but_a_failed_install_is_not(bare):
    bare.set("update-fails")
    bare.dev("build")
    bare.set("install-fails")
    assert "[cmake" not in bare.dev("test", status=1).stderr


@pytest.mark.parametrize(
    "release", [["catch2", "libhalide14-0-dev"], ["libcatch2-dev", "libhalide17-1-dev"]], ids=str
)
def test_names_follow_the_release_even_before_the_first_update(ready, release):
    ready.set("available")
    ready.set("online", "catch2", "libhalide14-doc", *release)
    assert ready.dev("bench", "--quick").stdout == "peers --quick\n"
    assert [name for name in ready.installed() if "catch" in name or "halide" in name] == release
    assert "apt-get" not in ready.dev("bench", "--quick").stderr


def test_testing_needs_no_peers_and_shows_skips(bare):
    write(bare.project / "build/Testing/Temporary/LastTest.log", "passed\nSKIPPED: no GPU\n")
    result = bare.dev("test", "-R", "files")
    assert "-DCLEAVE_TESTS=ON -DCLEAVE_WERROR=ON" in result.stderr
    assert result.stdout.endswith("-R files]\nSKIPPED: no GPU\n")
    assert "mesa-opencl-icd" in bare.installed()
    assert not [name for name in bare.installed() if "halide" in name or "libopencv" in name]


@pytest.mark.parametrize(
    ("arguments", "slow", "for_ctest"),
    [
        ([], "OFF", []),
        (["-R", "a b"], "OFF", ["-R", "a b"]),
        (["--all"], "ON", []),
        (["--all", "-R", "window"], "ON", ["-R", "window"]),
        (["-R", "window", "--all"], "ON", ["-R", "window"]),
    ],
    ids=str,
)
@pytest.mark.parametrize("job", ["test", "sanitize"])
def test_all_adds_the_slow_tests_and_other_arguments_go_to_ctest(bare, job, arguments, slow, for_ctest):
    write_program(bare.folder / "bin/ctest", 'printf "%s\\n" "$@"')
    result = bare.dev(job, *arguments)
    assert f"-DCLEAVE_SLOW_TESTS={slow} " in result.stderr
    given = result.stdout.partition("--no-tests=error\n")[2].splitlines()
    assert (given[2:] if job == "sanitize" else given) == for_ctest  # it leaves some folders out, with -E


@pytest.mark.parametrize("job", ["test", "sanitize"])
def test_no_test_runs_after_a_failed_build(bare, job):
    write_program(bare.folder / "bin/cmake", "[[ $1 != --build ]]")
    assert "[ctest" not in bare.dev(job, status=1).stdout


@pytest.mark.parametrize("has_unit", [True, False])
def test_clang_tidy_reads_each_source_once(bare, has_unit):
    for name in ["comm", "find", "jq", "realpath", "xargs"]:
        (bare.folder / "bin" / name).symlink_to(shutil.which(name))
    for name in ["clang-format", "shellcheck"]:
        write_program(bare.folder / "bin" / name, "true")
    write_program(bare.folder / "bin/clang-tidy-22", 'echo "${@: -1}"')
    version = re.search("ruff_version=(.*)", SCRIPT.read_text())[1]
    write_program(bare.project / "build/venv-ruff/bin/ruff", "true")
    write(bare.project / "build/venv-ruff/packages", f"ruff=={version}")
    joined, alone = ["src/a.cpp", "tests/b.cpp"], ["examples/c.cpp", "packaging/d.cpp"]
    for name in [*joined, *alone, "src/windows/e.cpp"]:
        write(bare.project / name, "")
    unit = bare.project / "build/lint/Unity/unity_0_cxx.cxx"
    write(unit, "".join(f'#include "{bare.project / name}"\n' for name in joined))
    units = [str(unit)] if has_unit else []
    write(bare.project / "build/lint/compile_commands.json", json.dumps([{"file": name} for name in units]))

    result = bare.dev("lint", *([] if has_unit else ["--all"]))
    assert f"-DCMAKE_UNITY_BUILD={'ON' if has_unit else 'OFF'} " in result.stderr
    assert sorted(result.stdout.splitlines()) == sorted(alone + (units or joined))


@pytest.mark.parametrize("release", [["oclgrind"], []], ids=str)
def test_oclgrind_is_asked_for_only_where_there_is_one(bare, release):
    bare.set("available")
    bare.set("online", "catch2", *release)
    bare.dev("test")
    assert [name for name in bare.installed() if name == "oclgrind"] == release


def test_setup_leaves_nothing_for_the_tests_to_install_and_builds_nothing(bare):
    offered = {"libheif-plugin-x265", "oclgrind", "clang-tidy-22"}
    bare.set_release("catch2", "libhalide19-dev", "clang-tidy", *offered)
    assert "[cmake" not in bare.dev("setup").stderr
    assert offered | {"xvfb", "shellcheck"} <= set(bare.installed())
    assert "apt-get" not in bare.dev("test", "--all").stderr


def run_ci(folder, fake_dev):
    write_program(folder / "dev", fake_dev)
    (folder / ".ci").mkdir()
    script = shutil.copy(SCRIPT.parent / ".ci/run", folder / ".ci")
    environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
    return subprocess.run([script], env=environment, capture_output=True, text=True, timeout=30)


def test_ci_keeps_the_kernels_that_it_has_used_lately(tmp_path):
    for name in ["old", "new"]:
        write(tmp_path / "cleave-ci/AB" / name / "last_accessed", "")
    os.utime(tmp_path / "cleave-ci/AB/old/last_accessed", (0, 0))
    assert run_ci(tmp_path, '[[ $1 != test ]] || ls "$POCL_CACHE_DIR/AB"').stdout == "new\n"


@pytest.mark.parametrize("failing", ["nothing", "setup", "test", "lint", "sanitize"])
def test_ci_runs_every_job_and_fails_with_any_of_them(tmp_path, failing):
    result = run_ci(tmp_path, f'echo "[$*]"; [[ $1 != {failing} ]]')
    assert result.returncode == (0 if failing == "nothing" else 1)
    jobs = ["[setup]", "[test --all]", "[sanitize -R ", "[lint]"]
    assert all(job in result.stdout for job in jobs if failing == "nothing" or failing in job)


def test_failed_tests_fail_the_command(bare):
    write_program(bare.folder / "bin/ctest", "echo 1 failed; exit 8")
    assert bare.dev("test", status=8).stdout == "1 failed\n"


def test_run_hands_over_folder_arguments_output_and_status(bare):
    result = bare.dev("run", "-i", "my photo.png", status=3, STATUS="3")
    assert result.stdout.splitlines() == [str(bare.folder), "-i", "my photo.png"]


def test_gpu_offers_a_driver_and_hands_over_to_doctor(bare):
    bare.add_card(AMD)
    result = bare.dev("gpu", "--device", "my card", status=1, STATUS="1")
    assert result.stdout.splitlines()[1:] == ["doctor", "--device", "my card"]
    assert "AMD GPU" in result.stderr and "--target cleave]" in result.stderr
    assert "xvfb" not in bare.installed()


def test_kernels_gets_its_compilers_and_is_given_the_program(bare):
    write(bare.project / "tests/bench/gpu_kernels.py", "import sys; print(*sys.argv[1:], sep='\\n')")
    result = bare.dev("kernels", "--json")
    assert result.stdout.splitlines() == [str(bare.project / "build/cleave"), "--json"]
    assert {"clang-19", "rocm-device-libs"} <= set(bare.installed())
    assert "--target cleave]" in result.stderr


def test_bundle_packs_the_usual_build(bare):
    write_program(bare.project / "packaging/bundle/build", 'echo "[bundle $*]"')
    result = bare.dev("bundle")
    assert result.stdout == ""
    assert result.stderr.endswith(f"--target cleave]\n[bundle {bare.project}/build]\n")


def test_a_failed_build_does_not_run_the_old_program(ready):
    write_program(ready.folder / "bin/cmake", "exit 1")
    assert ready.dev("run", status=1).stdout == ""


@pytest.mark.parametrize(
    ("vendor", "release", "package"),
    [
        (INTEL, ["mesa-opencl-icd", "intel-opencl-icd"], "intel-opencl-icd"),
        (INTEL, ["mesa-opencl-icd"], "mesa-opencl-icd"),
        (AMD, ["mesa-opencl-icd", "intel-opencl-icd"], "mesa-opencl-icd"),
    ],
)
def test_a_driver_is_installed_only_after_a_yes(ready, vendor, release, package):
    ready.set_release(*release)
    ready.add_card(vendor)
    assert f"run: sudo apt-get install {package}\n" in ready.dev("run").stderr
    assert package not in ready.installed()
    assert f"install {package}? [Y/n]" in ready.run_on_terminal("y\n")
    assert package in ready.installed()


def test_debian_12s_amd_driver_is_not_offered(ready):
    ready.add_card(AMD)
    ready.set("etc/os-release", "VERSION_CODENAME=bookworm")
    said = ready.run_on_terminal("y\n")
    assert "-t bookworm-backports mesa-opencl-icd" in said
    assert "mesa-opencl-icd" not in ready.installed()


def test_a_no_is_remembered(ready):
    ready.add_card(AMD)
    assert "[Y/n]" in ready.run_on_terminal("n\n")
    assert "GPU" not in ready.run_on_terminal("y\n")
    assert "mesa-opencl-icd" not in ready.installed()


def test_a_driver_that_fails_to_install_does_not_stop_the_app(ready):
    ready.add_card(AMD)
    ready.set("install-fails")
    assert "going on without it" in ready.run_on_terminal("\n")


def test_no_offer_where_there_is_nothing_to_gain(ready):
    ready.add_card(INTEL)
    ready.set("etc/OpenCL/vendors/intel.icd")
    ready.add_card(NVIDIA)
    ready.add_card(AMD, pci_class="0x040300")
    ready.add_card(AMD, model="0x515e")
    assert "GPU" not in ready.dev("run").stderr


def test_help_and_wrong_usage_install_nothing(bare):
    assert "Usage: ./dev" in bare.dev("help").stdout
    assert "no command 'biuld'" in bare.dev("biuld", status=2).stderr
    assert "takes no arguments" in bare.dev("build", "fast", status=2).stderr
    assert bare.installed() == []
