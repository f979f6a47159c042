#include "compiler/passes/prepare/products_in_loops.h"

#include <variant>

namespace hlo2cpp {

bool KeepProductsInLoops(Module& module) {
  bool changed = false;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (auto* dot = std::get_if<DotDims>(&op->attributes)) changed = dot->stays_in_loops = true;
      if (auto* convolution = std::get_if<ConvolutionDims>(&op->attributes))
        changed = convolution->stays_in_loops = true;
    }
  }
  return changed;
}

}  // namespace hlo2cpp
