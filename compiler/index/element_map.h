// An index map at work on numbers, for the passes that follow single elements. An offset is an
// element's row-major position. The ops are static.
#ifndef HLO2CPP_COMPILER_INDEX_ELEMENT_MAP_H_
#define HLO2CPP_COMPILER_INDEX_ELEMENT_MAP_H_

#include <optional>
#include <vector>

#include "compiler/index/index_maps.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// The position of the element at `offset`.
Dims PositionAt(int64_t offset, llvm::ArrayRef<int64_t> sizes);
int64_t OffsetAt(llvm::ArrayRef<int64_t> position, llvm::ArrayRef<int64_t> sizes);

// Appends the StartValue of each element.
void AppendStarts(const Literal& values, std::vector<int64_t>& starts);

class ElementMap {
 public:
  // `starts` has the values of StartOperands, one array after another.
  ElementMap(const Instruction& op, size_t operand, std::vector<int64_t> starts = {});

  // The element of the operand that the result's at `position` reads, if it reads one. For a
  // scatter, that on which an update lands. `term` is a position in ReductionSizes.
  std::optional<int64_t> Find(llvm::ArrayRef<int64_t> position,
                              llvm::ArrayRef<int64_t> term = {}) const;

 private:
  const Instruction& op_;
  std::vector<int64_t> starts_;
  Dims limits_;
  // These are in the variables of a position, and in inner ones for the term or the starts.
  Index offset_;
  llvm::SmallVector<Condition, 1> conditions_;
  llvm::SmallVector<std::pair<int64_t, Index>, 2> start_places_;  // By dimension, in `starts_`.
};

// Where each element comes from, for an op that only moves elements, or a scatter that assigns
// them.
class ElementMoves {
 public:
  struct Source {
    size_t operand;
    int64_t offset;
  };

  ElementMoves(const Instruction& op, std::vector<int64_t> starts);

  Source SourceOf(const Dims& position) const;

 private:
  const Instruction& op_;
  std::optional<ElementMap> map_;
  std::vector<int64_t> ends_;                 // Of a concatenate's operands, along its dimension.
  llvm::DenseMap<int64_t, int64_t> updates_;  // A scatter's last, for each element that has any.
};

// Visits every position below `sizes`, in row-major order.
void ForEachPosition(llvm::ArrayRef<int64_t> sizes, llvm::function_ref<void(const Dims&)> visit);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_INDEX_ELEMENT_MAP_H_
