// How each opcode's attributes are spelt. The parser and the printer read the same description.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_ATTRIBUTE_FIELDS_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_ATTRIBUTE_FIELDS_H_

#include <cstdint>
#include <string>
#include <variant>

#include "compiler/hlo/graph/attributes.h"
#include "compiler/hlo/graph/opcode.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::syntax {

// A list of one dimension, written without braces.
struct SingleDim {
  Dims* dims;
};
// An extent in braces.
struct BracedSize {
  Extent* extent;
};
// compare's `type`, of which only TOTALORDER adds to what the operands say.
struct ComparisonType {
  bool* total_order;
};
// A string, or else any value, kept as it is written.
struct Verbatim {
  std::string* text;
};
// `b01f_01io->b01f`.
struct DimLabels {
  ConvolutionDims* dims;
};
struct ReplicaGroups {
  Collective* collective;
};
struct SourceTargetPairs {
  Collective* collective;
};

struct Field {
  enum Presence : uint8_t { kRequired, kOptional };

  llvm::StringRef name;
  std::variant<bool*, int64_t*, double*, Dims*, Extent*, Extents*, Direction*, FftType*,
               Transposition*, RngAlgorithm*, Distribution*, SliceBounds*, Padding*, Window*,
               SingleDim, BracedSize, ComparisonType, Verbatim, DimLabels, ReplicaGroups,
               SourceTargetPairs>
      value;
  Presence presence = kRequired;
};

using Fields = llvm::SmallVector<Field, 8>;

// The struct that `opcode` carries, with the values that absent attributes have.
Attributes DefaultAttributes(Opcode opcode);
// The named attributes of `opcode`, pointing into `attributes`.
Fields FieldsOf(Opcode opcode, Attributes& attributes);
// The attributes that name callees, in the order of Instruction::callees. A conditional may have
// `branch_computations` instead.
llvm::ArrayRef<llvm::StringLiteral> CalleeAttributes(Opcode opcode);

// The fields of `window={...}` that hold one plain number a dimension.
struct WindowField {
  llvm::StringLiteral name;
  int64_t WindowDim::*member;
};
inline constexpr WindowField kWindowFields[] = {{"stride", &WindowDim::stride},
                                                {"lhs_dilate", &WindowDim::base_dilation},
                                                {"rhs_dilate", &WindowDim::window_dilation}};

// The names of a type's values, in their order.
llvm::ArrayRef<llvm::StringLiteral> Spellings(bool);
llvm::ArrayRef<llvm::StringLiteral> Spellings(Direction);
llvm::ArrayRef<llvm::StringLiteral> Spellings(FftType);
llvm::ArrayRef<llvm::StringLiteral> Spellings(Transposition);
llvm::ArrayRef<llvm::StringLiteral> Spellings(RngAlgorithm);
llvm::ArrayRef<llvm::StringLiteral> Spellings(Distribution);

// Ours, in the header of a module whose arithmetic is Arithmetic::kFast.
inline constexpr llvm::StringLiteral kFastMathOption = "hlo2cpp_fast_math";

// Whether XLA has an attribute of this name that cannot change a value on one device.
bool IsIrrelevantAttribute(llvm::StringRef name);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_ATTRIBUTE_FIELDS_H_
