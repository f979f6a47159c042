"""The end-to-end tests, with other processors, compilers and versions of Highway."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.cmake.project import BUILD
from tests.platforms.toolchains import (
    ARM64_HIGHWAY,
    FOR_M4,
    MINGW,
    NEWEST_HIGHWAY,
    QEMU_AARCH64,
    QEMU_M4,
    WINDOWS_HIGHWAY,
    fresh_wine,
    needs_conda_forge,
    newer_emscripten,
    newest_llvm,
)

WITHOUT_SVE = f"{QEMU_AARCH64} -cpu cortex-a72"
WITH_DOT_PRODUCTS = f"{QEMU_AARCH64} -cpu neoverse-n1"
ON_SVE = [f"SVE:{QEMU_AARCH64} -cpu max,sve-default-vector-length={n}" for n in (16, 32, 64)]
WITHOUT_AVX = "qemu-x86_64 -cpu Westmere"
EMSCRIPTEN = "em++ -DHLO2CPP_NO_THREADS"
FOR_NODE = "-sNODERAWFS -sSINGLE_FILE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME"
HEADERS_ONLY = "-DHWY_COMPILE_ONLY_STATIC -DHWY_DISABLE_PCLMUL_AES"


def dispatch(*targets: str) -> str:
    bits = "|".join(f"HWY_{target}" for target in (*targets, "EMU128", "SCALAR"))
    return f"-DHWY_DISABLED_TARGETS=(~({bits}))"


def library_in(folder: Path) -> str:
    return f"-L{folder} -Wl,-rpath,{folder} -lhwy -pthread"


class GeneratedCode(unittest.TestCase):
    def check(self, cxx: str, highway: Path | None, libraries: str, *launchers: str) -> None:
        """Each launcher is the target that Highway should choose, a colon, and a command."""
        with tempfile.TemporaryDirectory() as headers:
            if highway:
                shutil.copytree(highway / "include/hwy", f"{headers}/hwy")
            settings = {
                "CXX": f"{cxx} -isystem {headers}",
                "LDLIBS": libraries,
                "HLO2CPP_LAUNCHERS": ";".join(launchers),
            }
            tests = os.environ.get("GTEST_FILTER", "CompiledCode.*-*LongSums*")
            command = [str(BUILD / "tests/end_to_end_test"), f"--gtest_filter={tests}"]
            self.assertEqual(subprocess.call(command, env=os.environ | settings), 0)

    def test_aarch64_gcc(self) -> None:
        cxx = f"aarch64-linux-gnu-g++ {dispatch('NEON', 'SVE')}"
        libraries = library_in(ARM64_HIGHWAY / "lib/aarch64-linux-gnu")
        on_neon = f"NEON:{WITHOUT_SVE}", f"NEON:{WITH_DOT_PRODUCTS}"
        self.check(cxx, ARM64_HIGHWAY, libraries, *on_neon, *ON_SVE)

    @needs_conda_forge
    def test_aarch64_neon_newest_clang_and_highway(self) -> None:
        cxx = f"clang++-{newest_llvm()} --target=aarch64-linux-gnu {HEADERS_ONLY}"
        on_neon = (f"NEON_WITHOUT_AES:{cpu}" for cpu in (WITHOUT_SVE, WITH_DOT_PRODUCTS))
        self.check(cxx, NEWEST_HIGHWAY, "-pthread", *on_neon)

    @needs_conda_forge
    def test_aarch64_sve_newest_clang_and_highway(self) -> None:
        cxx = f"clang++-{newest_llvm()} --target=aarch64-linux-gnu -march=armv8.2-a+sve"
        self.check(f"{cxx} {dispatch('SVE')} {HEADERS_ONLY}", NEWEST_HIGHWAY, "-pthread", *ON_SVE)

    def test_bare_metal_cortex_m4(self) -> None:
        """The tests' own program has a heap and files, through the emulator."""
        cxx = f"arm-none-eabi-g++ {FOR_M4} -fno-exceptions -fno-rtti -Wno-psabi -DHLO2CPP_USE_HEAP"
        start = shlex.quote(str(Path(__file__).with_name("cortex_m4_start.c")))
        places = "-Ttext-segment=0x21000000,--section-start=.vectors=0"
        linking = f"--specs=rdimon.specs -Wl,{places},--gc-sections,--undefined=vectors"
        launch = f"""sh -c '{QEMU_M4} -kernel "$0" -append "$*"'"""
        self.check(cxx, None, f"{start} {linking}", f"ONE_LANE:{launch}")

    def test_windows_mingw(self) -> None:
        target = "AVX2" if "avx2" in Path("/proc/cpuinfo").read_text().split() else "SCALAR"
        cxx = f"{MINGW} -Wa,-muse-unaligned-vector-move {dispatch(target)}"
        libraries = f"-static -L{WINDOWS_HIGHWAY}/lib -lhwy"
        launch = """sh -c 'wine "$0.exe" "$@"'"""
        with fresh_wine():
            self.check(cxx, WINDOWS_HIGHWAY, libraries, f"{target}:{launch}")

    def test_webassembly(self) -> None:
        self.check(EMSCRIPTEN, Path("/usr"), FOR_NODE, "EMU128:node")

    @needs_conda_forge
    def test_webassembly_simd(self) -> None:
        with newer_emscripten():
            self.check(f"{EMSCRIPTEN} -msimd128", NEWEST_HIGHWAY, FOR_NODE, "WASM:node")

    def test_x86_sse_clang(self) -> None:
        on_ssse3 = "SSSE3:qemu-x86_64 -cpu core2duo"
        cxx = f"clang++ {dispatch('SSE4', 'SSSE3')}"
        self.check(cxx, Path("/usr"), "-lhwy -pthread", f"SSE4:{WITHOUT_AVX}", on_ssse3)

    def check_natively(self, cxx: str, target: str, cpu_flag: str, *launchers: str) -> None:
        """QEMU 7.2 has no AVX-512, and its AVX2 faults on lanes that a masked load leaves out."""
        if cpu_flag not in Path("/proc/cpuinfo").read_text().split():
            self.skipTest(f"The processor has no {cpu_flag}.")
        cxx, libraries = f"{cxx} {dispatch(target)}", library_in(NEWEST_HIGHWAY / "lib")
        self.check(cxx, NEWEST_HIGHWAY, libraries, f"{target}:env", *launchers)

    @needs_conda_forge
    def test_x86_avx2_gcc_newest_highway(self) -> None:
        self.check_natively("g++", "AVX2", "avx2", f"SCALAR:{WITHOUT_AVX}")

    @needs_conda_forge
    def test_x86_avx512_gcc_newest_highway(self) -> None:
        self.check_natively("g++", "AVX3", "avx512vl")

    @needs_conda_forge
    def test_x86_avx2_newest_clang_and_highway(self) -> None:
        self.check_natively(f"clang++-{newest_llvm()}", "AVX2", "avx2", f"SCALAR:{WITHOUT_AVX}")
