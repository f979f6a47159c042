#include "compiler/index/position.h"

namespace hlo2cpp {

Index Flatten(llvm::ArrayRef<Index> position, const Extents& sizes) {
  Index offset;
  for (const auto [index, size] : llvm::zip(position, sizes)) offset = offset * size + index;
  return offset;
}

Position Unflatten(const Index& offset, const Extents& sizes) {
  Position position;
  const Extents strides = RowMajorStrides(sizes);
  for (const auto [stride, size] : llvm::zip(strides, sizes)) {
    position.push_back(Mod(FloorDiv(offset, stride), size));
  }
  return position;
}

Position VariablePosition(const Extents& sizes, VariableId first) {
  Position position;
  for (Extent size : sizes) position.push_back(Index::Variable(first++, {0, size - 1}));
  return position;
}

Index AtPosition(const Index& index, llvm::ArrayRef<Index> position) {
  return index.Substitute([&](VariableId id) {
    return id < kFirstInnerVariable ? std::optional(position[id]) : std::nullopt;
  });
}

Index WithInnerVariablesAtZero(const Index& index) {
  return index.Substitute([](VariableId id) {
    return id < kFirstInnerVariable ? std::nullopt : std::optional<Index>(0);
  });
}

}  // namespace hlo2cpp
