// Writes the fuzzers' first inputs into the folders hlo, npy and array_files of the current one.
// Each argument is a file of modules, each of which becomes a seed.
#include <string>

#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "compiler/host/files.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/fuzz/array_shapes.h"
#include "tests/support/op_cases.h"

int main(int argc, char** argv) {
  using namespace hlo2cpp;
  const llvm::ExitOnError check;
  int count = 0;
  const auto write = [&](const char* folder, const std::string& bytes) {
    check(ReplaceFiles(folder, GeneratedFile{"seed-" + std::to_string(count++), bytes}));
  };
  for (const Shape& shape : FuzzedShapes()) {
    const std::string npy = ToNpy(Literal(shape));
    write("npy", npy);
    write("array_files", MakeZip({{"x.npy", npy}}));
  }
  for (const OpCase& op_case : AllOpCases()) write("hlo", op_case.hlo);
  for (int i = 1; i < argc; ++i) {
    const auto file = check(ReadFile(argv[i]));
    for (const llvm::StringRef module :
         llvm::drop_begin(llvm::split(file->getBuffer(), "HloModule"))) {
      write("hlo", "HloModule" + module.str());
    }
  }
}
