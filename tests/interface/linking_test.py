"""Models of one name never mix: neither a header with another's library, nor two plug-ins."""

import re

from tests.interface.workshop import NATIVE, WorkshopTest

DIFFERENCE = "a = f32[2,3] parameter(0)\n b = f32[2,3] parameter(1)\n y = f32[2,3] subtract(a, b)"
SUM = DIFFERENCE.replace("subtract", "add")
SWAPPED = "b = f32[2,3] parameter(0)\n a = f32[2,3] parameter(1)\n y = f32[2,3] subtract(a, b)"
SCALED = """a = f32[2,3] parameter(0)\n b = f32[] parameter(1)
  all = f32[2,3] broadcast(b), dimensions={}\n y = f32[2,3] multiply(a, all)"""

CALLERS = {
    "caller.c": """#include "m.h"
      int main(void) {
        float a[6] = {5}, b[6] = {2}, y[6];
        return m_run(m_create(1), (const void*[]){a, b}, 2, (void*[]){y}, 1) ? 1 : (int)y[0];
      }""",
    "caller.cc": """#include "m.h"
      int main() {
        float a[6] = {5}, b[6] = {2}, y[6];
        return m::Model().Run({a, b}, {y}) ? 1 : int(y[0]);
      }""",
}

# Unoptimised, so that the header's functions, and templates of its types, stay out of line.
PLUG_IN = """#include <memory>
  #include "m.h"
  extern "C" int Process() {
    float a[6] = {5}, b%s, y[6];
    return std::make_unique<m::Model>()->Run({a, b}, {y}) ? -1 : int(y[0]);
  }"""
HOST = r"""#include <dlfcn.h>
  #include <stdio.h>
  int main(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) {
      printf("%d ", ((int (*)(void))dlsym(dlopen(argv[i], RTLD_NOW | SCOPE), "Process"))());
    }
  }"""


class Linking(WorkshopTest):
    def fingerprint(self, body: str) -> str:
        self.generate(body)
        return re.findall(r"#define m_run m_run_(\w+)", (self.folder / "m.h").read_text())[0]

    def test_the_fingerprint_covers_the_interface_and_not_the_code(self) -> None:
        changes = [("b", "c"), ("y =", "z ="), ("f32", "s32"), ("2,3", "3,2")]
        others = [re.sub(rf"\b{old}", new, DIFFERENCE) for old, new in changes]
        fingerprints = [self.fingerprint(body) for body in (DIFFERENCE, SWAPPED, *others)]
        self.assertEqual(len(set(fingerprints)), len(fingerprints))
        self.assertEqual(self.fingerprint(SUM), fingerprints[0])

    def test_a_header_links_only_with_a_library_of_its_interface(self) -> None:
        self.generate(DIFFERENCE)
        for folder, body in (("sum", SUM), ("swapped", SWAPPED)):
            self.generate(body, folder)
            self.output(f'"$HLO2CPP" {folder}/m.hlo --name m --emit=shared -o lib{folder}.so')
        for name, text in CALLERS.items():
            self.write(name, text)
            self.output(f"cc -O2 -c {name} && c++ caller.o ./libsum.so -o caller")
            self.assertEqual(self.attempt("./caller").returncode, 7)
            stale = self.attempt("c++ caller.o ./libswapped.so -o caller")
            self.assertRegex(stale.stderr, "undefined .*m_run_")

    def test_each_plug_in_runs_its_own_model(self) -> None:
        models = {"a": (DIFFERENCE, "[6] = {2}"), "b": (SUM, "[6] = {2}"), "c": (SCALED, " = 2")}
        for folder, (body, operand) in models.items():
            self.generate(body, folder)
            self.write(f"{folder}/plug_in.cc", PLUG_IN % operand)
            self.output(f"cd {folder}; c++ {NATIVE} -fPIC -shared plug_in.cc m.cc -o plug_in.so")
        # A unique symbol would also keep a plug-in from being unloaded.
        self.assertNotRegex(self.output("nm -DC a/plug_in.so"), r" u m(::|_)")
        self.write("host.c", HOST)
        for scope in ("RTLD_LOCAL", "RTLD_GLOBAL"):
            self.output(f"cc -DSCOPE={scope} host.c -ldl -o host")
            self.assertEqual(self.output("./host ?/plug_in.so"), "3 7 10")
