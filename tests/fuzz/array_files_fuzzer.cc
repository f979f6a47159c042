// Any bytes must be read as a .npz or .safetensors file, or refused.
#include <cstdint>

#include "compiler/arrays/array_files.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/fuzz/array_shapes.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hlo2cpp;
  const auto arrays = llvm::expectedToOptional(ListArrays(llvm::toStringRef({data, size})));
  if (!arrays) return 0;
  for (const NamedArray& array : *arrays) {
    for (const Shape& shape : FuzzedShapes()) llvm::consumeError(array.read(shape).takeError());
  }
  return 0;
}
