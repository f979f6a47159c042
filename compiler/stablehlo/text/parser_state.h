// The parser itself: parser.cc reads what all ops share, and pretty_forms.cc each op's own syntax.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TEXT_PARSER_STATE_H_
#define HLO2CPP_COMPILER_STABLEHLO_TEXT_PARSER_STATE_H_

#include <cstdint>
#include <vector>

#include "compiler/stablehlo/text/scanner.h"
#include "compiler/stablehlo/text/values.h"
#include "compiler/stablehlo/tree/tree.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::stablehlo {

class Parser {
 public:
  Parser(llvm::StringRef text, Tree& tree, FirstError& errors)
      : in_(text, errors), tree_(tree), values_(in_, tree) {}

  void ReadFile();

 private:
  // An op being read.
  struct Draft {
    Operation op;
    size_t result_count = 0;  // As its names say.
    std::vector<const Type*> result_types = {};
  };
  // The values that each name in one region stands for.
  using Scope = llvm::StringMap<llvm::SmallVector<const Value*, 1>>;

  bool AtTopLevelOp() const;
  void ReadOperation(Region& region);
  void ReadGenericForm(Draft& draft);
  void FlattenAttributes(Operation& op);
  // Any arguments have been read already, unless a label gives them.
  Region ReadRegion(std::vector<const Value*> arguments = {}, bool is_isolated = false);
  // `%name: type`, and then any attributes if there is a place for them, and any location.
  const Value* ReadArgument(Attribute* attributes = nullptr);
  std::vector<const Value*> ReadArguments();
  void Define(Location location, llvm::StringRef name, llvm::ArrayRef<const Value*> values);
  void ReadOperand(Operation& op);
  void ReadOptionalAttributes(Operation& op);
  // `: (operands' types) -> results' types`, or a short form of that.
  void ReadSignature(Draft& draft);

  void ReadPrettyForm(Draft& draft);
  void ReadCommonForm(Draft& draft);
  void ReadItems(Operation& op);
  void ReadKeyedItem(Operation& op, llvm::StringRef key);
  void ReadModule(Draft& draft);
  void ReadFunction(Draft& draft);
  void ReadReturn(Draft& draft);
  void ReadBarrier(Draft& draft);
  void ReadConstant(Draft& draft);
  void ReadCall(Draft& draft);
  void ReadComposite(Draft& draft);
  void ReadCompare(Draft& draft);
  void ReadSlice(Draft& draft);
  void ReadTupleElement(Draft& draft);
  void ReadReduce(Draft& draft);
  Region OneOpReducer(const Operation& reduce, llvm::StringRef name);
  void ReadWhile(Draft& draft);
  void ReadMesh(Draft& draft);
  void ReadShardedRegion(Draft& draft);

  Scanner in_;
  Tree& tree_;
  ValueReader values_;
  std::vector<Scope> scopes_;  // Of the regions whose values are visible, from the outermost.
  int64_t depth_ = 0;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TEXT_PARSER_STATE_H_
