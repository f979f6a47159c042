"""Freestanding libraries in firmware that has no heap and no C++ library, on QEMU's Cortex-M4."""

import json
import re
from pathlib import Path

from tests.cmake.project import ROOT, ProjectTest, run
from tests.platforms.library.values import BIAS, HERE, MODULES, W, write_tensor
from tests.platforms.toolchains import EXAMPLE_FOR_M4, FOR_M4, QEMU_M4

HOSTED = r"\b_*(malloc|sbrk|cxa_\w+|aeabi_d\w+|aeabi_\w+2d)\b"  # Or arithmetic on doubles.
MEMORY_AND_MATH = r"mem(cpy|set|move|cmp|chr)|strlen|__aeabi_u?l\w+|__\w+[sd]i2|[a-z0-9]+f"


class BareMetal(ProjectTest):
    def compile(self, name: str, *words: str | Path, processor: str = FOR_M4) -> Path:
        source = self.folder / f"{name}.cc"
        run(self.program, *words, "--freestanding", "-o", source)
        flags = f"{processor} -std=c++17 -O2 -Wall -Wextra -Werror -fno-exceptions -fno-rtti"
        run("arm-none-eabi-g++", *flags.split(), "-c", source, cwd=self.folder)
        return source.with_suffix(".o")

    def test_the_example_tracks_its_tone_in_the_memory_that_inspect_reports(self) -> None:
        program = f"-DHLO2CPP_EXECUTABLE={self.program}"
        folders = "-S", str(EXAMPLE_FOR_M4), "-B", str(self.folder)
        run("cmake", *folders, "--toolchain", "toolchain.cmake", program)
        printed = run("cmake", "--build", self.folder, "--target", "run")
        self.assertNotRegex(run("arm-none-eabi-nm", self.folder / "firmware"), HOSTED)

        weights = f"--weights={EXAMPLE_FOR_M4}/network.safetensors"
        network, kalman = (
            json.loads(run(self.program, "inspect", "--json", "--freestanding", *words))
            for words in (
                [EXAMPLE_FOR_M4 / "network.hlo", weights],
                [EXAMPLE_FOR_M4 / "kalman.hlo"],
            )
        )
        self.assertIn(f"arenas take {network['ram_bytes'] + kalman['ram_bytes']} bytes", printed)
        self.assertEqual(network["constant_bytes"], 4 * 10165)
        for line in re.findall(r"^(?:A tone|The mean|The arenas) .*", printed, re.MULTILINE):
            self.assertIn(line, (ROOT / "docs/platforms.md").read_text())

    def test_sizes_functions_state_and_bound_weights_work_from_c(self) -> None:
        bias = write_tensor(self.folder / "bias.safetensors", "bias", [300], BIAS)
        options = "--bound=n=3", "--bind=w", "--state=calls", f"--weights={bias}"
        weights = self.folder / "w.c"
        weights.write_text(f"const float kW[] = {{{', '.join(map(str, W))}}};\n")
        firmware = self.folder / "firmware"
        run(
            *(
                "arm-none-eabi-gcc",
                *FOR_M4.split(),
                "-O2",
                f"-I{self.folder}",
                f"-I{EXAMPLE_FOR_M4}",
            ),
            *(HERE / "on_bare_metal.c", EXAMPLE_FOR_M4 / "board.c", weights),
            *(self.compile("layer", *MODULES, *options), f"-T{EXAMPLE_FOR_M4}/board.ld"),
            *("-nostartfiles", "-o", firmware),
        )
        run(*QEMU_M4.split(), "-kernel", firmware)

    def test_routines_in_f32_need_only_float_math_and_memory_functions(self) -> None:
        code = self.compile("model", ROOT / "tests/embedding/routines.hlo")
        needed = run("arm-none-eabi-nm", "--undefined-only", "--just-symbols", code).split()
        self.assertEqual([name for name in needed if not re.fullmatch(MEMORY_AND_MATH, name)], [])

    def test_a_cortex_m0_needs_no_atomic_library(self) -> None:
        code = self.compile("model", EXAMPLE_FOR_M4 / "kalman.hlo", processor="-mcpu=cortex-m0")
        self.assertNotRegex(run("arm-none-eabi-nm", "--undefined-only", code), "atomic|sync")
