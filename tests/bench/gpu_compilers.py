"""NVIDIA's and AMD's OpenCL compilers, run with no GPU, and what they say a kernel uses."""

import ctypes
import re
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

NVIDIA_GPU, AMD_GPU = "sm_90", "gfx1030"
CLANG = "clang-19"

# Debian 12's library and this assembler are of one CUDA release, so they stand for one driver.
NVVM_SOURCE = (
    "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
    "http://deb.debian.org/debian bookworm non-free\n"
)
PTXAS_PACKAGE = "nvidia-cuda-nvcc-cu12==12.2.140"


@dataclass(frozen=True)
class Usage:
    """All but `registers` are in bytes. Only `local` is for a whole work-group."""

    registers: int
    spilled: int
    private: int
    local: int


def output_of(*command: str | Path, folder: Path | None = None, given: str | None = None) -> str:
    done = subprocess.run(
        command, cwd=folder, input=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}")
    return done.stdout


def number_in(text: str, pattern: str) -> int:
    found = re.search(pattern, text)
    if found is None:
        raise RuntimeError(f"the compiler's report has no '{pattern}':\n{text}")
    return int(found[1])


def fetch_nvvm(library: Path) -> None:
    """apt gets a list of sources and a state of its own, so the system's stay as they are."""
    with tempfile.TemporaryDirectory(dir=library.parent) as name:
        folder = Path(name)
        (folder / "lists" / "partial").mkdir(parents=True)
        (folder / "sources.list").write_text(NVVM_SOURCE)
        apt = [
            "apt-get",
            f"-oDir::Etc::SourceList={folder}/sources.list",
            "-oDir::Etc::SourceParts=-",
            f"-oDir::State::Lists={folder}/lists",
            f"-oDir::Cache={folder}",
        ]
        output_of(*apt, "update")
        output_of(*apt, "download", "libnvidia-nvvm4/bookworm", folder=folder)
        output_of("dpkg-deb", "--extract", next(folder.glob("*.deb")), folder)
        next(folder.rglob("libnvidia-nvvm.so.4")).resolve().rename(library)


def fetch_ptxas(program: Path) -> None:
    with tempfile.TemporaryDirectory(dir=program.parent) as name:
        output_of(sys.executable, "-m", "pip", "download", "--no-deps", "--dest", name, PTXAS_PACKAGE)
        with zipfile.ZipFile(next(Path(name).glob("*.whl"))) as wheel:
            extracted = Path(wheel.extract("nvidia/cuda_nvcc/bin/ptxas", name))
        extracted.chmod(0o755)
        extracted.rename(program)


class Nvidia:
    """The driver's front end makes PTX, and `ptxas` gives that its registers."""

    def __init__(self, folder: Path) -> None:
        self.library, self.ptxas = folder / "libnvidia-nvvm.so", folder / "ptxas"
        folder.mkdir(parents=True, exist_ok=True)
        for path, fetch in ((self.library, fetch_nvvm), (self.ptxas, fetch_ptxas)):
            if not path.exists():
                print(f"Fetching {path}", file=sys.stderr)
                fetch(path)

    def ptx(self, source: str) -> str:
        text, log, ptx = source.encode(), ctypes.c_char_p(), ctypes.c_char_p()
        status = ctypes.CDLL(str(self.library)).NvCliCompileProgram(
            (ctypes.c_char_p * 1)(text),
            1,
            (ctypes.c_size_t * 1)(len(text)),
            f"-cl-nv-arch {NVIDIA_GPU} -nv-m64 -cl-nv-cstd=CL1.2".encode(),
            ctypes.byref(log),
            ctypes.byref(ptx),
        )
        if status != 0 or ptx.value is None:
            raise RuntimeError(f"NVIDIA's compiler failed:\n{(log.value or b'').decode()}")
        return ptx.value.decode()

    def usage(self, ptx: str, kernel: str) -> Usage:
        with tempfile.TemporaryDirectory() as name:
            Path(name, "in.ptx").write_text(ptx)
            report = output_of(
                self.ptxas, "-v", f"-arch={NVIDIA_GPU}", f"--entry={kernel}", "in.ptx", folder=Path(name)
            )
        return Usage(
            registers=number_in(report, r"Used (\d+) registers"),
            spilled=number_in(report, r"(\d+) bytes spill stores"),
            private=number_in(report, r"(\d+) bytes stack frame"),
            local=number_in(report, r"(\d+) bytes smem") if "bytes smem" in report else 0,
        )


class Amd:
    """Clang with ROCm's built-in functions, which is how ROCm's own OpenCL builds a kernel."""

    def __init__(self) -> None:
        files = output_of("dpkg-query", "--listfiles", "rocm-device-libs").splitlines()
        self.libraries = next(Path(file).parent for file in files if file.endswith("/opencl.bc"))

    def assembly(self, source: str) -> str:
        target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={AMD_GPU}", "-mcode-object-version=4"]
        options = ["-cl-std=CL1.2", f"--rocm-device-lib-path={self.libraries}", "-O3", "-w", "-S"]
        return output_of(CLANG, *target, *options, "-o", "-", "-x", "cl", "-", given=source)

    @staticmethod
    def usage(assembly: str, kernel: str) -> Usage:
        entries = assembly.partition("amdhsa.kernels:")[2].split("\n  - ")
        entry = next(each for each in entries if re.search(rf"\.symbol: +{kernel}\.kd", each))
        # Scalar registers spill into vector ones, which are counted here, and not into memory.
        return Usage(
            registers=number_in(entry, r"\.vgpr_count: +(\d+)"),
            spilled=4 * number_in(entry, r"\.vgpr_spill_count: +(\d+)"),
            private=number_in(entry, r"\.private_segment_fixed_size: +(\d+)"),
            local=number_in(entry, r"\.group_segment_fixed_size: +(\d+)"),
        )
