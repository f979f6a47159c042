"""The builds of docs/cmake.md that need more time or tools than every change can afford."""

import os
import shlex

from tests.cmake.project import ROOT, Project, ProjectTest, copy_checkout, run, snippets
from tests.platforms.toolchains import ARM64_HIGHWAY, QEMU_AARCH64, newest_llvm


class CrossBuild(ProjectTest):
    def for_aarch64(self) -> list[str]:
        toolchain = self.folder / "aarch64.cmake"
        toolchain.write_text(snippets("AArch64")[0])
        return ["--toolchain", str(toolchain)]

    def test_a_subproject_needs_no_highway_for_the_target(self) -> None:
        add = "add_hlo_library(policy policy.hlo DISPATCH NONE)"
        project = Project(self.folder, snippets("hlo2cpp as a subproject")[0], add)
        copy_checkout(project.source / "hlo2cpp")
        project.configure(*self.for_aarch64(), f"-DHLO2CPP_EXECUTABLE={self.program}")
        project.build()
        self.assertEqual(project.run_app(*shlex.split(QEMU_AARCH64)), "5 10 15")
        self.assertIn("N_NEON", run("nm", project.binary / "app"))

    def test_the_package_builds_for_neon_and_for_sve_when_asked(self) -> None:
        highway = f"-Dhwy_DIR={ARM64_HIGHWAY}/lib/aarch64-linux-gnu/cmake/hwy"
        for dispatch in ("", "DISPATCH SVE NEON"):
            project = Project(self.folder, add=f"add_hlo_library(policy policy.hlo {dispatch})")
            project.configure(*self.for_aarch64(), self.installed, highway)
            project.build()
            self.assertEqual(project.run_app(*shlex.split(QEMU_AARCH64)), "5 10 15")
            symbols = run("nm", project.binary / "app")
            self.assertIn("N_NEON", symbols)
            self.assertEqual("N_SVE" in symbols, "SVE" in dispatch)


class Program(ProjectTest):
    def test_is_fetched_and_built_by_the_newest_clang_and_llvm_and_writes_the_same(self) -> None:
        copy_checkout(self.folder / "a repository")
        project = Project(self.folder, snippets("hlo2cpp as a subproject")[1])
        version = newest_llvm()
        project.configure(
            f"-DHLO2CPP_URL={(self.folder / 'a repository').as_uri()}",
            f"-DCMAKE_C_COMPILER=clang-{version}",
            f"-DCMAKE_CXX_COMPILER=clang++-{version}",
            f"-DLLVM_DIR=/usr/lib/llvm-{version}/cmake",
            "-DCMAKE_CXX_FLAGS=-ffast-math -fno-exceptions -fno-rtti",
        )
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        output = project.build("--parallel", jobs, "--", "-k0")
        self.assertNotRegex(output, r"hlo2cpp-src/\S+ warning:")
        self.assertEqual(project.run_app(), "5 10 15")

        programs = (self.program, project.binary / "_deps/hlo2cpp-build/bin/hlo2cpp")
        modules = sorted(ROOT.glob("examples/*/*.hlo"))
        self.assertTrue(modules)
        for module in modules:
            options = ["--bound=frames=512"] if module.stem == "amplifier" else []
            sources = []
            for program in programs:
                run(program, module, *options, "-o", self.folder / "model.cc")
                sources.append((self.folder / "model.cc").read_text())
            self.assertEqual(sources[0], sources[1], module)
