"""add_hlo_library() and the packages, used as docs/cmake.md says."""

import json
import os
import shutil
import struct
import zipfile
from pathlib import Path
from unittest import mock

from tests.cmake.project import BUILD, Project, ProjectTest, copy_checkout, run, snippets

# One instruction set is enough for most tests, and builds soonest.
ADD_SMALL_LIBRARY = "add_hlo_library(policy policy.hlo DISPATCH NONE)"

# Rounds each observation to a multiple of 4, unless the compiler cancels the offset.
FRAGILE_POLICY = """
ENTRY main {
  observation = f32[3] parameter(0)
  gain = f32[] parameter(1)
  scale = f32[] constant(8388608)
  offset = f32[] multiply(gain, scale)
  offsets = f32[3] broadcast(offset), dimensions={}
  moved = f32[3] add(observation, offsets)
  ROOT action = f32[3] subtract(moved, offsets)
}
"""


def scalar_npy(value: float) -> bytes:
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': ()}\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + struct.pack("<f", value)


class Packages(ProjectTest):
    def test_the_tarball_builds_the_first_project_and_follows_changes(self) -> None:
        run("cpack", "-G", "TGZ", "-B", self.folder, cwd=BUILD)
        [tarball] = self.folder.glob("hlo2cpp-*.tar.gz")
        run("tar", "xf", tarball, cwd=self.folder)
        prefix = self.folder / tarball.name.removesuffix(".tar.gz")
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(str(BUILD), file.read_text())

        project = Project(self.folder)
        project.configure(f"-DCMAKE_PREFIX_PATH={prefix}", generator="Unix Makefiles")
        self.assertRegex(project.build(), r" -O2 .*policy\.cc")
        self.assertEqual(project.run_app(), "5 10 15")
        self.assertNotIn("Generating policy.cc", project.build())

        project.replace("policy.hlo", "multiply", "add")
        project.build()
        self.assertEqual(project.run_app(), "6 7 8")

        (prefix / "bin/hlo2cpp").touch()
        self.assertIn("Generating policy.cc", project.build("--target", "policy"))

    def test_the_deb_names_what_it_needs_and_serves_several_configurations(self) -> None:
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("this system does not build Debian packages")
        run("cpack", "-G", "DEB", "-B", self.folder, cwd=BUILD)
        [deb] = self.folder.glob("hlo2cpp_*.deb")
        needs = run("dpkg-deb", "--field", deb, "Depends")
        self.assertIn("libhwy-dev", needs)
        self.assertIn("libc6", needs)
        self.assertNotIn("llvm", needs)
        run("dpkg-deb", "--extract", deb, self.folder / "root")

        project = Project(self.folder, add=ADD_SMALL_LIBRARY)
        project.configure(
            f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr", generator="Ninja Multi-Config"
        )
        for configuration in ("Debug", "Release"):
            project.build("--config", configuration)
            self.assertEqual(project.run_app(path=f"{configuration}/app"), "5 10 15")


class Subproject(ProjectTest):
    def test_is_fetched_from_git_and_can_use_a_program_that_is_built(self) -> None:
        copy_checkout(self.folder / "a repository")
        project = Project(self.folder, snippets("hlo2cpp as a subproject")[1], ADD_SMALL_LIBRARY)
        url = (self.folder / "a repository").as_uri()
        project.configure(f"-DHLO2CPP_URL={url}", f"-DHLO2CPP_EXECUTABLE={self.program}")
        project.build()
        self.assertEqual(project.run_app(), "5 10 15")

    def test_adds_only_the_program_and_changes_no_flags(self) -> None:
        """Building the program is left to `./dev platforms`."""
        project = Project(self.folder, snippets("hlo2cpp as a subproject")[0])
        project.replace("CMakeLists.txt", "add_subdirectory", "enable_testing()\nadd_subdirectory")
        copy_checkout(project.source / "hlo2cpp")
        project.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CXX_FLAGS=-ffast-math")

        commands = json.loads((project.binary / "compile_commands.json").read_text())
        [app] = [entry["command"] for entry in commands if entry["file"].endswith("/app.cc")]
        flags = {word for word in app.split() if word.startswith("-") and word[1] != "I"}
        self.assertEqual(flags - {"-std=gnu++17"}, {"-ffast-math", "-o", "-c"})
        cache = (project.binary / "CMakeCache.txt").read_text()
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)
        self.assertNotIn("CMAKE_PROJECT_VERSION", cache)
        self.assertIn("Total Tests: 0", run("ctest", "--show-only", cwd=project.binary))

        steps = run("ninja", "-t", "commands", "app", cwd=project.binary)
        self.assertRegex(steps, r"-ffast-math .*-fno-fast-math .*/eval/arithmetic\.cc")
        run("cmake", "--install", project.binary, "--prefix", self.folder / "installed")
        self.assertFalse((self.folder / "installed").exists())

    def test_asks_for_a_program_when_cross_compiling(self) -> None:
        if shutil.which("hlo2cpp"):
            self.skipTest("the installed hlo2cpp would be found")
        project = Project(self.folder, snippets("hlo2cpp as a subproject")[0])
        copy_checkout(project.source / "hlo2cpp")
        output = project.configure("-DCMAKE_SYSTEM_NAME=Linux", succeeds=False)
        self.assertIn("A cross build needs an hlo2cpp", output)
        output = project.configure(f"-DHLO2CPP_EXECUTABLE={shutil.which('true')}", succeeds=False)
        self.assertIn("HLO2CPP_EXECUTABLE must be", output)


class Options(ProjectTest):
    def test_a_jax_export_is_built_with_no_python(self) -> None:
        project = Project(self.folder, add=snippets("StableHLO")[0])
        shutil.copy(Path(__file__).with_name("policy.jax"), project.source)
        (project.source / "policy.hlo").unlink()
        project.replace("app.cc", "{action}", "{.action = action}")
        tools = self.folder / "tools"
        tools.mkdir()
        for name in ("ar", "as", "c++", "cc", "cmake", "ld", "ninja", "ranlib"):
            (tools / name).symlink_to(shutil.which(name) or name)
        with mock.patch.dict(os.environ, PATH=str(tools)):
            project.configure(self.installed, "-DCMAKE_BUILD_TYPE=Release")
            self.assertNotRegex(project.build(), r"bin/python")
        self.assertEqual(project.run_app(), "5 10 15")

    def test_the_manuals_options_all_take_effect(self) -> None:
        project = Project(self.folder, add=snippets("Options")[0])
        project.replace("CMakeLists.txt", "PRIVATE policy", "PRIVATE controller")
        project.replace("app.cc", ", .gain = 5", "")
        (project.source / "gain.npy").write_bytes(scalar_npy(2))
        project.configure(self.installed, "-DCMAKE_CXX_FLAGS=-ffast-math -fvisibility=hidden")
        self.assertRegex(project.build(), r" -O2 .*-O3 -fno-exceptions .*policy\.cc")
        self.assertEqual(project.run_app(), "2 4 6")
        symbols = run("nm", "--demangle", project.binary / "libcontroller.so")
        self.assertRegex(symbols, "N_AVX2|N_NEON")
        self.assertNotIn("N_AVX3", symbols)
        self.assertRegex(symbols, r" T policy_\w*profile")
        self.assertTrue(any((project.binary / "stages").iterdir()))

    def test_weights_are_followed_and_a_bare_library_needs_no_other(self) -> None:
        add = "add_hlo_library(policy SHARED policy.hlo WEIGHTS w.npz DISPATCH NONE NO_THREADS)"
        project = Project(self.folder, add=add)
        project.replace("app.cc", ", .gain = 5", "")
        project.configure(self.installed)
        for gain, expected in ((3, "3 6 9"), (4, "4 8 12")):
            with zipfile.ZipFile(project.source / "w.npz", "w") as weights:
                weights.writestr("gain.npy", scalar_npy(gain))
            commands = project.build()
            self.assertEqual(project.run_app(), expected)
        self.assertIn("-DHLO2CPP_NO_THREADS", commands)
        self.assertNotRegex(run("nm", "-u", project.binary / "libpolicy.so"), "hwy|pthread")

    def test_files_that_only_an_option_names_are_followed(self) -> None:
        plain, odd = "my gain (é).npy", "it's #1 $x & *.npy"
        add = f"""
            add_hlo_library(plain policy.hlo HLO2CPP_OPTIONS --constant [=[gain={plain}]=])
            add_hlo_library(odd policy.hlo HLO2CPP_OPTIONS --constant [=[gain={odd}]=])
            add_custom_target(headers DEPENDS plain_generated/plain.h odd_generated/odd.h)
        """
        for generator in ("Ninja", "Ninja Multi-Config", "Unix Makefiles"):
            with self.subTest(generator):
                project = Project(self.folder / generator, add=add)
                project.configure(self.installed, generator=generator)
                sources = set()
                for value in (3, 4):
                    for name in (plain, odd):
                        (project.binary / name).write_bytes(scalar_npy(value))
                    project.build("--target", "headers")
                    sources |= {
                        file.read_text() for file in project.binary.glob("*_generated/*.cc")
                    }
                self.assertEqual(len(sources), 4)
                self.assertNotIn(f"gain={plain}", project.build("--target", "headers"))

    def test_no_inherited_option_changes_the_arithmetic(self) -> None:
        add = f"""
            add_compile_options(-fno-fast-math -ffp-contract=off -Ofast -freciprocal-math)
            add_library(reckless INTERFACE)
            target_compile_options(reckless INTERFACE -ffast-math -ffp-contract=fast)
            {ADD_SMALL_LIBRARY}
            target_compile_options(policy PRIVATE -march=native -funsafe-math-optimizations)
            target_link_libraries(policy PRIVATE reckless)
        """
        for compiler in filter(shutil.which, ("g++", "clang++")):
            with self.subTest(compiler):
                project = Project(self.folder / compiler, add=add)
                project.write("policy.hlo", FRAGILE_POLICY)
                project.configure(self.installed, f"-DCMAKE_CXX_COMPILER={compiler}")
                project.build()
                self.assertEqual(project.run_app(), "0 0 4")

    def test_the_options_that_leave_something_out_reach_hlo2cpp(self) -> None:
        add = """
            add_hlo_library(policy policy.hlo FAST_MATH DROP_CALLBACKS IGNORE_ATTRIBUTES hue size)
            add_custom_target(header DEPENDS policy_generated/policy.h)
        """
        project = Project(self.folder, add=add)
        project.replace("policy.hlo", "gains)", "gains), hue=red, size=2")
        project.configure(self.installed)
        self.assertIn("--drop-callbacks --fast-math", project.build("--target", "header"))

    def test_the_library_is_exported_to_a_project_without_hlo2cpp(self) -> None:
        install, config = snippets("Installing your library")
        add = "add_hlo_library(policy policy.hlo DISPATCH AVX2)\n" + install
        project = Project(self.folder, add=add)
        project.write("RobotConfig.cmake", config)
        project.configure(self.installed)
        project.build("--target", "policy")
        run("cmake", "--install", project.binary, "--prefix", self.folder / "robot")
        shutil.rmtree(project.binary)

        user = Project(self.folder / "user", "find_package(Robot REQUIRED)", "")
        user.replace("CMakeLists.txt", "PRIVATE policy", "PRIVATE Robot::policy")
        user.configure(f"-DCMAKE_PREFIX_PATH={self.folder}/robot")
        user.build()
        self.assertEqual(user.run_app(), "5 10 15")

    def test_punctuation_reaches_hlo2cpp_as_it_is(self) -> None:
        module = "it's $HOME & (a) [b] #1 *é > c.hlo"
        dumps = "$HOME && touch 'd' > e"
        add = f"""
            add_hlo_library(policy [=[{module}]=] HLO2CPP_OPTIONS --dump-dir [=[{dumps}]=])
            add_hlo_library(globbed [=[{module}]=] HLO2CPP_OPTIONS --dump-dir CMakeFile[s])
            add_custom_target(headers DEPENDS policy_generated/policy.h globbed_generated/globbed.h)
        """
        for generator in ("Ninja", "Unix Makefiles"):
            with self.subTest(generator):
                project = Project(self.folder / generator, add=add)
                (project.source / "policy.hlo").rename(project.source / module)
                project.configure(self.installed, generator=generator)
                project.build("--target", "headers")
                self.assertTrue((project.binary / dumps).is_dir())
                self.assertTrue((project.binary / "CMakeFile[s]").is_dir())

    def test_a_wrong_call_says_what_is_wrong(self) -> None:
        for arguments, message in (
            ("policy", "the module is missing"),
            ("policy policy.hlo SHARD", "'SHARD' is neither an option nor a module"),
            ("policy policy.hlo STATIC SHARED", "choose STATIC or SHARED"),
            ("policy policy.hlo NAME", "NAME needs a value"),
            ("policy policy.hlo NAME ../up", "name '../up' must be a letter"),
            ("3d policy.hlo", "set it with NAME"),
            ("../up policy.hlo NAME up", "a target's name has only"),
            ("policy policy.hlo CONSTANTS gain.npy", "needs <argument>=<file.npy>"),
            ("policy policy.hlo DISPATCH AVX512", "takes any of AVX3,"),
            ("policy policy.hlo DISPATCH NONE AVX2", "or NONE alone"),
            ("policy policy.hlo HLO2CPP_OPTIONS --emit=shared", "cannot have '--emit=shared'"),
            ("policy policy.hlo HLO2CPP_OPTIONS && true", "the shell's operator '&&'"),
            ('policy "a;b.hlo"', "cannot hold"),
            ("policy [[$(true).hlo]]", "cannot hold the '$('"),
            ('policy policy.hlo CONSTANTS "gain=a;b"', "cannot hold the ';'"),
            ('policy policy.hlo WEIGHTS "$<CONFIG>.npz"', "cannot hold the '$<'"),
            ('policy policy.hlo WEIGHTS "a[.npz"', "unpaired bracket"),
        ):
            with self.subTest(arguments):
                project = Project(self.folder, add=f"add_hlo_library({arguments})")
                output = project.configure(self.installed, succeeds=False)
                self.assertIn(message, " ".join(output.split()))

    def test_a_missing_highway_is_named(self) -> None:
        output = Project(self.folder).configure(
            self.installed, "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON", succeeds=False
        )
        self.assertIn("cannot find Highway", output)
