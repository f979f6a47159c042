// Any bytes must be read as a .npy file or refused, and what is read must survive being saved.
#include <cstdint>

#include "compiler/arrays/npy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "tests/fuzz/array_shapes.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hlo2cpp;
  for (const Shape& shape : FuzzedShapes()) {
    const auto array = llvm::expectedToOptional(ParseNpy(llvm::toStringRef({data, size}), shape));
    if (!array || llvm::cantFail(ParseNpy(ToNpy(*array), shape)) == *array) continue;
    llvm::report_fatal_error("saving changed the array");
  }
  return 0;
}
