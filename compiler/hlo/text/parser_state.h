// The parser itself: parser.cc reads modules and computations, parser_instruction.cc their lines.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_PARSER_STATE_H_
#define HLO2CPP_COMPILER_HLO_TEXT_PARSER_STATE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/text/aliases.h"
#include "compiler/hlo/text/parser_metadata.h"
#include "compiler/hlo/text/token_stream.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::syntax {

// A reading function that returns a pointer returns null only after an error.
class Parser {
 public:
  Parser(llvm::StringRef text, llvm::ArrayRef<std::string> ignored_attributes)
      : in_(text), ignored_attributes_(ignored_attributes) {}

  llvm::Expected<Module> ReadModule() &&;

 private:
  // The computation being read.
  struct Scope {
    Computation& computation;
    llvm::StringMap<Instruction*> names;
  };

  // An instruction being read, with the attributes that the graph keeps only in its shape.
  struct Draft {
    Instruction instruction;
    bool has_shape = false;
    bool opcode_gave_attributes = false;  // As an old comparison gives its direction.
    bool is_start = false;                // Of an asynchronous op that has no opcode of its own.
    llvm::StringRef sharding;
    std::optional<KeptParameter> kept;
    std::optional<Extents> sizes;  // dynamic_slice_sizes, or k.
  };

  void ReadHeader();
  void ReadHeaderOption(const Token& name);
  void ReadNamedComputation();
  Computation* ReadBody(llvm::StringRef name, Location location);
  void ReadStatement(Scope& scope);
  void NumberParameters(Computation& computation);
  Computation* ReadCallee();
  // Reads `, name=value` while there is one. `read_value` says whether it knew the name.
  void ReadAttributeList(llvm::function_ref<bool(const Token& name)> read_value);
  void EnterNested();

  // Reads an opcode and what stands between its parentheses.
  Draft ReadOperation(Scope& scope, Origin origin, std::optional<Shape> shape);
  void ReadOpcode(Instruction& instruction);
  Instruction* ReadOperand(Scope& scope);
  Instruction* ReadTupleIndices(Scope& scope, Instruction* tuple);
  void ReadConstant(Scope& scope, Instruction& constant, bool elided);
  void ReadAttributes(Draft& draft);
  bool ReadCalleeAttribute(Instruction& instruction, llvm::StringRef name);
  bool ReadSpecialAttribute(Draft& draft, llvm::StringRef name);
  void CheckSizes(const Draft& draft);
  void InferOmittedShape(Draft& draft);
  void CheckInferredShape(Location location, const Shape& shape, int64_t depth);
  Instruction* Finish(Scope& scope, Draft draft);

  // parser_partitions.cc
  bool ReadAsynchronousOpcode(Draft& draft);
  Instruction* FinishStart(Scope& scope, Instruction start);
  void ResolveTilings();

  template <typename... Parts>
  void FailIn(const Instruction& instruction, const Parts&... parts) {
    in_.FailAt(instruction.origin.location, Name(instruction.opcode), " ",
               message::Quoted{instruction.name()}, " ", parts...);
  }
  void FailRepeated(Location location, const std::string& message, Location first);

  TokenStream in_;
  llvm::ArrayRef<std::string> ignored_attributes_;
  Module module_;
  SourceTables sources_;
  std::vector<WrittenAlias> aliases_;
  llvm::StringMap<Computation*> computations_;
  llvm::DenseMap<const Instruction*, llvm::StringRef> shardings_;  // Of parameters.
  llvm::StringRef shardings_option_;
  int64_t nesting_ = 0;
  int64_t inferred_tuple_elements_ = 0;
};

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_PARSER_STATE_H_
