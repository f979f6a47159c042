"""Any flags of the C++ compiler give right results, or fail to compile."""

import platform

from tests.interface.workshop import NATIVE, WorkshopTest, needs_clang, needs_gcc

MODULE = """
  x = f32[19] parameter(0)
  y = f32[19] parameter(1)
  power = f32[19] exponential(x)
  square = f32[19] multiply(x, x)
  difference = f32[19] subtract(square, y)
  quotient = f32[19] divide(x, y)
  is_nan = pred[19] compare(quotient, quotient), direction=NE
  ROOT all = (f32[19], f32[19], f32[19], pred[19]) tuple(power, difference, quotient, is_nan)
"""

# Built apart, with no flags. It prints what is wrong.
CALLER = r"""
#include <math.h>
#include <stdio.h>
#include "m.h"
int main(void) {
  float x[19], y[19], power[19], difference[19], quotient[19];
  uint8_t is_nan[19];
  for (int i = 0; i < 19; ++i) x[i] = 0.37f * (float)i, y[i] = x[i] * x[i];
  const int status = m_run(m_create(1), (const void*[]){x, y}, 2,
                           (void*[]){power, difference, quotient, is_nan}, 4);
  if (status != M_OK) return puts(m_status_message(status)) < 0;
  for (int i = 0; i < 19; ++i) {
    if (!(fabs(power[i] / exp(x[i]) - 1) < 3e-7)) puts("exponential");
    if (difference[i] != 0) puts("fused");
    if (i > 0 && quotient[i] != x[i] / y[i]) puts("quotient");
    if (is_nan[i] != (i == 0)) puts("NaN");
  }
}
"""

# The square of the diagonal overflows.
SOLVER = r"""
#include <stdio.h>
#include "m.h"
int main(void) {
  float a[20][20][2] = {0}, b[20][2], x[20][2];
  for (int i = 0; i < 20; ++i) a[i][i][0] = a[i][i][1] = 1e30f, b[i][0] = b[i][1] = 3e30f;
  if (m_run(m_create(1), (const void*[]){a, b}, 2, (void*[]){x}, 1) != M_OK) return 1;
  printf("%.3f", x[19][0]);
}
"""

UNSAFE = [
    "-ffast-math",
    "-funsafe-math-optimizations",
    "-Ofast -fno-finite-math-only",
    "-ffinite-math-only",
    "-fassociative-math -fno-signed-zeros -fno-trapping-math",
    "-freciprocal-math",
    "-fno-signed-zeros",
]
IS_X86 = platform.machine() == "x86_64"


class Flags(WorkshopTest):
    def setUp(self) -> None:
        super().setUp()
        self.generate(MODULE)
        self.write("caller.c", CALLER)
        self.output("cc -c caller.c")

    def faults(self, model: str) -> str:
        return self.output(f"c++ caller.o {model} -o caller && ./caller")

    def check(self, compiler: str, refused: list[str], harmless: list[str]) -> None:
        for flags in refused:
            with self.subTest(flags):
                done = self.attempt(f"{compiler} {NATIVE} -O2 {flags} -Wfatal-errors -c m.cc")
                self.assertNotEqual(done.returncode, 0)
                self.assertIn("IEEE arithmetic", done.stderr)
        for flags in harmless:
            with self.subTest(flags):
                self.output(f"{compiler} {NATIVE} -O2 {flags} -Wall -Wextra -c m.cc")
                self.assertEqual(self.faults("m.o"), "")

    @needs_gcc
    def test_gcc(self) -> None:
        refused = [
            *UNSAFE,
            "-funsafe-math-optimizations -fno-associative-math -fno-reciprocal-math -fsigned-zeros",
            "-fsingle-precision-constant",
            *(["-mfpmath=387", "-mfpmath=both"] if IS_X86 else []),
        ]
        harmless = ["-O3 -ffp-contract=fast -fno-trapping-math", "-O0 -DHLO2CPP_FLAGS_ARE_SET"]
        self.check("g++", refused, harmless + (["-mrecip"] if IS_X86 else []))

    @needs_clang
    def test_clang(self) -> None:
        refused = [*UNSAFE, "-ffp-model=fast", "-fno-honor-nans", "-fno-honor-infinities"]
        if IS_X86:
            refused += ["-fapprox-func", "-mfma -ffp-contract=fast", "-O0 -freciprocal-math"]
        harmless = ["", "-Os -ffp-contract=on", "-O0 -ffp-contract=fast -fno-honor-nans"]
        self.check("clang++", refused, harmless)

    @needs_gcc
    def test_what_compiles_regardless_gets_a_status(self) -> None:
        """Here a build claims flags that it does not pass."""
        fuses = "-mfma" if IS_X86 else ""
        self.output(f"g++ {NATIVE} -O2 {fuses} -ffp-contract=fast -DHLO2CPP_FLAGS_ARE_SET -c m.cc")
        self.write(
            "create.c",
            '#include "m.h"\n'
            "int main(void) { m_instance* m; return m_create_with(0, &m) != M_UNSAFE_MATH_FLAGS; }",
        )
        self.output("cc -c create.c && c++ create.o m.o -o create && ./create")

    @needs_gcc
    def test_complex_division_keeps_its_range(self) -> None:
        self.generate(
            "a = c64[20,20] parameter(0)\n b = c64[20,1] parameter(1)\n"
            "x = c64[20,1] triangular-solve(a, b), left_side=true, lower=true"
        )
        self.write("solve.c", SOLVER)
        self.output(f"g++ {NATIVE} -O2 -fcx-limited-range -c m.cc && cc -c solve.c")
        self.assertEqual(self.output("c++ solve.o m.o -o solve && ./solve"), "3.000")

    def check_shared_library(self, compiler: str) -> None:
        cxx = f"{compiler} -w -funsafe-math-optimizations -ffp-contract=fast"
        self.output(f'CXX="{cxx}" "$HLO2CPP" m.hlo --name m --emit=shared -o libm.so')
        self.assertEqual(self.faults("./libm.so"), "")

    @needs_gcc
    def test_a_shared_library_undoes_the_flags_of_gcc(self) -> None:
        self.check_shared_library("g++")

    @needs_clang
    def test_a_shared_library_undoes_the_flags_of_clang(self) -> None:
        self.check_shared_library("clang++")
