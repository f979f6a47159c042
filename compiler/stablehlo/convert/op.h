// One op on its way into the graph: its operands, its attributes, and the row that converts it.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_OP_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_OP_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/attribute_fields.h"
#include "compiler/stablehlo/convert/converter.h"

namespace hlo2cpp::stablehlo {

class Op;

// Adds the row's opcode, with no attribute, on the op's operands.
Instructions ConvertPlain(Op& op);

// A row need check only what it relies on itself. The verifier checks what it makes.
struct Row {
  llvm::StringLiteral name;
  Opcode opcode;  // What it becomes, or else the nearest, which names it.
  Instructions (*convert)(Op&) = ConvertPlain;
};

// The table, in its parts.
llvm::ArrayRef<Row> ArrayOpRows();
llvm::ArrayRef<Row> RegionOpRows();
llvm::ArrayRef<Row> CallRows();
llvm::ArrayRef<Row> ChloRows();
llvm::ArrayRef<Row> DeprecatedOpRows();
llvm::ArrayRef<Row> DynamicOpRows();
// Null if there is none.
const Row* FindRow(llvm::StringRef name);
// These are named for the targets of custom calls.
llvm::ArrayRef<Row> DynamicCallRows();

// Reading an attribute that is missing or malformed is an error, and gives a placeholder. So is
// leaving one unread, unless it is known to change no value.
class Op {
 public:
  Op(Converter& converter, Scope& scope, const Operation& operation)
      : converter_(converter),
        scope_(scope),
        operation_(operation),
        attributes_(operation.attributes) {}

  // One instruction for each result, or none after an error.
  Instructions Convert();
  // For an op that stands for another: converts it by that one's row.
  Instructions ConvertAs(const Row& row);
  // Likewise, where the other's attributes are in a dictionary, which may be null.
  Instructions ConvertAs(const Row& row, const Attribute* attributes);

  Converter& converter() const { return converter_; }
  Scope& scope() const { return scope_; }
  const Operation& operation() const { return operation_; }
  const Origin& origin() const { return origin_; }
  Opcode opcode() const { return row_->opcode; }
  Instructions& operands() { return operands_; }
  const Shape& OperandShape(size_t i) const { return operands_[i]->shape; }
  // As it is declared, with any sizes that have been set. Several results, or none, make a tuple.
  Shape ResultShape();
  // For an op whose operands do not settle them. Returns whether they are valid.
  bool SetResultSizes(size_t result, const Extents& sizes);
  // As Converter::Conform does.
  Instruction* Conform(Instruction* array, const Extents& sizes);
  // Gives the op's origin to what it builds.
  Builder& builder();

  bool failed() const { return converter_.failed(); }
  template <typename... Parts>
  bool Require(bool holds, const Parts&... parts) {
    if (!holds) {
      converter_.errors().FailAt(operation_.location, message::Quoted{operation_.name}, " ",
                                 parts...);
    }
    return !failed();
  }
  // Whether it has so many operands, all arrays, and as many results, likewise.
  bool MapsArrays(size_t operand_count, size_t result_count = 1);
  bool HasRegions(size_t count);

  // Null if it is absent.
  const Attribute* Find(llvm::StringRef name);
  int64_t Integer(llvm::StringRef name, std::optional<int64_t> absent = std::nullopt);
  bool Flag(llvm::StringRef name) { return Integer(name, 0) != 0; }
  double Float(llvm::StringRef name);
  llvm::StringRef String(llvm::StringRef name);
  // Empty if it is absent.
  Dims Integers(llvm::StringRef name);
  // So many. If it is absent, each is `absent`.
  Dims Integers(llvm::StringRef name, size_t count, std::optional<int64_t> absent = std::nullopt);
  // Likewise, where they may depend on size variables.
  Extents Sizes(llvm::StringRef name);
  Extents Sizes(llvm::StringRef name, size_t count, std::optional<int64_t> absent = std::nullopt);
  // For an op that has operands where its static twin has these attributes. Removes the last
  // operands, whose values must be known, for Sizes and Integers to give under those names.
  void TakeOperandsAs(llvm::ArrayRef<llvm::StringRef> names);
  bool HasTaken(llvm::StringRef name) const;
  // Removes the last operand, which lists the sizes of a result.
  void TakeOperandAsSizesOf(size_t result);
  // The only one of a custom call's `called_computations`.
  Computation* CalledComputation();
  // Its position among `names`.
  size_t Choice(llvm::StringRef name, llvm::ArrayRef<llvm::StringLiteral> names);
  template <typename Enumeration>
  Enumeration Enumerator(llvm::StringRef name) {
    return static_cast<Enumeration>(Choice(name, syntax::Spellings(Enumeration())));
  }

  // Adds the row's opcode on the operands, with the declared shape, whose dynamic sizes it works
  // out.
  Instructions Emit(Attributes attributes = {}, llvm::ArrayRef<Computation*> callees = {});
  // The op's results, of an instruction that has its ResultShape.
  Instructions Split(Instruction* all);

 private:
  bool IsInRange(llvm::StringRef name, int64_t value);
  Extents TakeOperand(llvm::StringRef name);
  Dims Numbers(llvm::StringRef name, const Extents& sizes);
  void InferSizes(Instruction& draft);
  void SettleSizes(Instructions& results, size_t first_added);
  void Renumber(size_t first_added);
  void RefuseUnreadAttributes();

  Converter& converter_;
  Scope& scope_;
  const Operation& operation_;
  llvm::ArrayRef<NamedAttribute> attributes_;
  const Row* row_ = nullptr;
  Origin origin_;
  Instructions operands_;
  llvm::SmallVector<llvm::StringRef> read_attributes_;
  std::map<llvm::StringRef, Extents> taken_operands_;
  std::map<size_t, Extents> result_sizes_;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_OP_H_
