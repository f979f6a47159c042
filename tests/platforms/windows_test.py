"""A DLL from MinGW under Wine, and what Clang can show of how MSVC would take generated code."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from tests.cmake.project import ROOT, Project, ProjectTest, run
from tests.platforms.library.values import BIAS, HERE, MODULES, W, write_tensor
from tests.platforms.toolchains import MINGW, WINDOWS_HIGHWAY, fresh_wine, newest_llvm

LIBRARY = f"""
cmake_minimum_required(VERSION 3.21)
project(layer LANGUAGES C CXX)
find_package(hlo2cpp REQUIRED)
add_library(hwy STATIC IMPORTED)
set_target_properties(hwy PROPERTIES IMPORTED_LOCATION "{WINDOWS_HIGHWAY}/lib/libhwy.a"
  INTERFACE_INCLUDE_DIRECTORIES "{WINDOWS_HIGHWAY}/include")
add_hlo_library(layer "{MODULES[0]}" "{MODULES[1]}" SHARED BOUNDS n=512 BIND w STATE calls
  WEIGHTS bias.safetensors COMPILE_OPTIONS -Wall -Wextra -Werror)
target_link_options(layer PRIVATE -static)
add_executable(app "{HERE}/on_windows.c")
target_link_libraries(app PRIVATE layer)
"""
# Clang takes these in any mode, and MSVC takes none.
GNU_EXTENSIONS = r"__attribute|__builtin_|\b_*asm_*\b|__int128|__extension__|typeof|#pragma GCC"
HIGHWAYS_HEADERS = "cmath", "immintrin.h", "inttypes.h", "math.h", "ostream", "stdio.h", "string.h"
FOR_MINGWS_HEADERS = "-fgnuc-version=12", "-D__STRICT_ANSI__"
BEFORE_MINGWS_HEADERS = "#define NOMINMAX 1", "#include <_mingw.h>", "#define __MINGW_IMPORT extern"
LONGEST_LITERAL = 16380


class Windows(ProjectTest):
    def test_a_dll_has_threads_constants_and_files_at_unicode_paths(self) -> None:
        project = Project(self.folder)
        project.write("CMakeLists.txt", LIBRARY)
        write_tensor(project.source / "bias.safetensors", "bias", [300], BIAS)
        compilers = (
            f"-DCMAKE_C_COMPILER={MINGW.replace('g++', 'gcc')}",
            f"-DCMAKE_CXX_COMPILER={MINGW}",
        )
        project.configure("-DCMAKE_SYSTEM_NAME=Windows", *compilers, self.installed)
        project.build()

        table = run("x86_64-w64-mingw32-objdump", "-p", project.binary / "liblayer.dll")
        exports = re.findall(r"\] (\S+)", table.split("Pointer] Table")[1].split("\n\n")[0])
        self.assertIn("layer_create", exports)
        self.assertEqual([name for name in exports if not name.startswith("layer_")], [])
        # GCC cannot align the stack of Windows for these.
        code = run("x86_64-w64-mingw32-objdump", "-d", project.binary / "liblayer.dll")
        self.assertIsNone(re.search(r"vmov(ap[sd]|dqa\d*) .*[yz]mm.*\(%r[sb]p\)", code))

        files = project.binary / "poids é 模型 🎸"
        files.mkdir()
        write_tensor(files / "w.safetensors", "w", [64, 300], W)
        (files / "w.index.json").write_text(json.dumps({"weight_map": {"w": "w.safetensors"}}))
        with fresh_wine():
            run("wine", "app.exe", cwd=project.binary)
        self.assertEqual(len(list(files.iterdir())), 3)

    def in_msvc_mode(self, source: Path, *options: str) -> str:
        """Microsoft's headers cannot be shared, so MinGW's are read first, as by GCC."""
        texts = [file.read_text() for file in source.parent.glob("model*")]
        headers = {*re.findall(r"#include <(.*)>", "".join(texts)), *HIGHWAYS_HEADERS}
        first = self.folder / "first.h"
        lines = [
            f"#if __has_include(<{each}>)\n#include <{each}>\n#endif" for each in sorted(headers)
        ]
        first.write_text("\n".join([*BEFORE_MINGWS_HEADERS, *lines, "#undef __GNUC__\n"]))
        search = run(MINGW, "-E", "-v", "-xc++", "/dev/null").split("<...> search starts here:")[1]
        folders = [each for each in search.split("End of")[0].split() if "c++" in each]
        folders += ["/usr/x86_64-w64-mingw32/include", str(WINDOWS_HIGHWAY / "include")]
        return run(
            f"clang++-{newest_llvm()}",
            *("--target=x86_64-pc-windows-msvc", "-std=c++17", "-O2", *FOR_MINGWS_HEADERS),
            *("-DHWY_COMPILE_ONLY_STATIC", "-DHWY_DISABLE_PCLMUL_AES", "-march=haswell"),
            *(f"-isystem{folder}" for folder in folders),
            *("-include", str(first), f"-I{source.parent}", *options, str(source)),
        )

    def preprocessed_as_by_msvc(self, source: Path) -> str:
        """Only the generated code, with AVX-512 on. Clang's own mode would define __clang__."""
        runtime = source.with_name("model_runtime.h").read_text()
        text = source.read_text().replace('#include "model_runtime.h"', runtime)
        text = text.replace('#include "model.h"', source.with_suffix(".h").read_text())
        alone = self.folder / "alone.cc"
        alone.write_text(re.sub(r"(?m)^#include .*", "", text))
        macros = "_MSC_VER=1940", "_M_X64", "_WIN32", "HWY_ONCE", "HWY_ARCH_X86", "HWY_SCALAR=9"
        return run("cpp", "-undef", "-P", "-w", *(f"-D{each}" for each in macros), alone)

    def test_msvc_would_meet_no_extension(self) -> None:
        bias = write_tensor(self.folder / "bias.safetensors", "bias", [300], BIAS)
        library = (*MODULES, "--bound=n=512", "--bind=w", "--state=calls", f"--weights={bias}")
        routines = ROOT / "tests/embedding/routines.hlo"
        commands: list[Sequence[str | Path]] = [library, [routines], [routines, "--freestanding"]]
        for number, words in enumerate(commands):
            with self.subTest(number):
                source = self.folder / str(number) / "model.cc"
                source.parent.mkdir()
                run(self.program, *words, "-o", source)
                strict = "-Wall", "-Wextra", "-Wgnu", "-Wvla", "-Wmicrosoft", "-Werror"
                self.in_msvc_mode(source, "-fsyntax-only", *strict)
                text = self.preprocessed_as_by_msvc(source)
                self.assertIn("__declspec(dllexport)", text)
                self.assertEqual(re.findall(f".*(?:{GNU_EXTENSIONS}).*", text), [])
                self.assertLess(max(map(len, re.findall(r'".*"', text))), LONGEST_LITERAL)
