// The shapes that the fuzzers of arrays ask their readers for, and that their seeds have.
#ifndef HLO2CPP_TESTS_FUZZ_ARRAY_SHAPES_H_
#define HLO2CPP_TESTS_FUZZ_ARRAY_SHAPES_H_

#include <vector>

#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp {

inline std::vector<Shape> FuzzedShapes() {
  return {Shape(ElementType::kF32, {3}),  Shape(ElementType::kPred, {3}),
          Shape(ElementType::kBF16, {3}), Shape(ElementType::kS4, {3}),
          Shape(ElementType::kC64),       Shape(ElementType::kS16, {2, 3, 2}),
          Shape(ElementType::kU8, {0, 2})};
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_FUZZ_ARRAY_SHAPES_H_
