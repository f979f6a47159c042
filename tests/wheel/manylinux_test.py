"""The wheel that `./dev wheel` left in build/, as a user with nothing else would use it."""

import shlex
import shutil
import sys
import tempfile
import time
import unittest
from pathlib import Path

from tests.cmake.project import ROOT, Project, copy_checkout, run, snippets
from tests.platforms.toolchains import QEMU_AARCH64
from tests.wheel import clean_debian
from tests.wheel.clean_debian import DEBIAN, HOME, WORK
from tests.wheel.readme import OUTPUT, snippet, write_example

[WHEEL] = ROOT.glob("build/hlo2cpp-*-py3-none-manylinux_2_28_x86_64.whl")


def shell(script: str) -> str:
    return clean_debian.shell(". env/bin/activate\n" + script)


class InCleanDebian(unittest.TestCase):
    output: str
    seconds: float

    @classmethod
    def setUpClass(cls) -> None:
        clean_debian.prepare(f"{WHEEL}[jax]", "cmake", "ninja")
        clean_debian.shell("python3 -m venv env")
        shell("pip install --quiet jax")
        write_example(HOME)
        start = time.monotonic()
        shell(f"pip install --quiet 'wheels/{WHEEL.name}[jax]'")
        shell("python policy.py")
        cls.output = shell(snippet("sh", containing=OUTPUT))
        cls.seconds = time.monotonic() - start
        print(f"Installing and the README's example took {cls.seconds:.1f} s", file=sys.stderr)
        shell("pip install --quiet cmake ninja")

    def test_the_readme_runs_within_a_minute(self) -> None:
        self.assertEqual(list(DEBIAN.glob("usr/**/*hwy*")), [])
        self.assertEqual(self.output, OUTPUT)
        self.assertLess(self.seconds, 60)

    def test_what_is_built_needs_nothing_of_the_environment(self) -> None:
        self.assertNotRegex(shell("readelf --dynamic app"), "hwy|PATH")

    def test_python_compiles_a_function(self) -> None:
        script = "import hlo2cpp; print(hlo2cpp.compile(lambda x: x * x, 0)(12))"
        self.assertEqual(clean_debian.shell(f"env/bin/python -c '{script}'"), "144\n")

    def test_the_program_runs_a_module_on_compressed_inputs(self) -> None:
        output = shell("""
            python -c 'from numpy import *; savez_compressed(
                "in.npz", observation=float32([9, -9, 0]), gain=float32(3))'
            hlo2cpp run policy.hlo --inputs in.npz -o out.npz >&2
            python -c 'import numpy; print(numpy.load("out.npz")["action"].round(3).tolist())'
        """)
        self.assertEqual(output, "[3.0, -3.0, 0.0]\n")

    def test_a_shared_library_serves_the_readmes_program(self) -> None:
        output = shell("""
            hlo2cpp policy.hlo --name policy --emit=shared -o libpolicy.so
            c++ -std=c++17 app.cc ./libpolicy.so -o shared_app
            ./shared_app
        """)
        self.assertEqual(output, OUTPUT)

    def test_a_larger_module_agrees_with_the_interpreter(self) -> None:
        shutil.copy(ROOT / "examples/llama_block/llama_block.hlo", HOME)
        shell("hlo2cpp verify llama_block.hlo --threads 2")

    def test_cmake_needs_no_hint(self) -> None:
        output = shell("cmake -G Ninja -B build >&2; cmake --build build >&2; build/app")
        self.assertEqual(output, OUTPUT)


class OnThisMachine(unittest.TestCase):
    """It has a Highway of its own, which some tests hide."""

    HIDDEN = "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON"

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="hlo2cpp test "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.prefix = self.folder / "installed"
        run(WORK / "python/bin/pip", "install", "--no-deps", "--target", self.prefix, WHEEL)
        self.program = self.prefix / "bin/hlo2cpp"
        self.package = f"-Dhlo2cpp_DIR={run(self.program, '--cmake-dir').strip()}"

    def test_the_program_runs_on_glibc_2_28_alone(self) -> None:
        glibc = WORK / "toolchain/x86_64-conda-linux-gnu/sysroot/lib64"
        loader = glibc / "ld-2.28.so", "--inhibit-cache", "--library-path", glibc
        for line in run(*loader, "--list", self.program).splitlines():
            self.assertRegex(line, r"linux-vdso|/sysroot/lib64/(ld-|lib(c|m|dl|rt|pthread)\.so)")
        self.assertNotRegex(run("readelf", "--dynamic", self.program), "RPATH|RUNPATH")
        module = ROOT / "examples/llama_block/llama_block.hlo"
        self.assertEqual(
            run(*loader, self.program, "inspect", module), run(self.program, "inspect", module)
        )

    def test_the_licences_come_with_it(self) -> None:
        files = self.prefix.glob("share/doc/hlo2cpp/licenses/*/*")
        names = {file.parent.name for file in files if file.stat().st_size}
        self.assertEqual(names, {"cli11", "gcc", "highway", "libzip", "llvm", "zlib"})

    def test_cmake_prefers_the_systems_highway(self) -> None:
        project = Project(self.folder, add="add_hlo_library(policy policy.hlo DISPATCH AVX2)")
        project.configure(self.package)
        self.assertNotIn("hlo2cpp/highway", project.build())
        self.assertEqual(project.run_app(), "5 10 15")

    def test_a_subproject_takes_highway_from_the_program_and_keeps_it_private(self) -> None:
        copy_checkout(self.folder / "a repository")
        add = "add_hlo_library(policy SHARED policy.hlo DISPATCH AVX2)"
        project = Project(self.folder, snippets("hlo2cpp as a subproject")[1], add)
        url = f"-DHLO2CPP_URL={(self.folder / 'a repository').as_uri()}"
        project.configure(url, f"-DHLO2CPP_EXECUTABLE={self.program}", self.HIDDEN)
        project.build()
        self.assertEqual(project.run_app(), "5 10 15")
        symbols = run("nm", "--dynamic", "--demangle", project.binary / "libpolicy.so")
        self.assertNotIn("hwy::SupportedTargets", symbols)

    def test_two_libraries_cross_compile_with_no_other_highway(self) -> None:
        add = """
            add_hlo_library(policy policy.hlo)
            add_hlo_library(other policy.hlo DISPATCH NEON)
            target_link_libraries(policy INTERFACE other -Wl,--undefined=other_create)
        """
        project = Project(self.folder, add=add)
        toolchain = self.folder / "aarch64.cmake"
        toolchain.write_text(snippets("AArch64")[0])
        project.configure("--toolchain", str(toolchain), self.package, self.HIDDEN)
        project.build()
        self.assertEqual(project.run_app(*shlex.split(QEMU_AARCH64)), "5 10 15")
        self.assertRegex(run("nm", project.binary / "app"), r"other_internal\w*N_NEON")
