// The C++ expression for each value of a function, scalar or Highway.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_EXPRESSIONS_H_
#define HLO2CPP_COMPILER_EMIT_CODE_EXPRESSIONS_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/emit/code/pointers.h"
#include "compiler/emit/identifiers.h"
#include "compiler/ir/op.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

class Expressions {
 public:
  using Op = ir::Op;
  using Lanes = ir::Lanes;

  // Adds the runtime headers that the expressions need to `headers`.
  Expressions(Identifiers& names, Pointers& pointers, std::set<std::string>& headers);

  void NameVariable(VariableId variable, std::string name) {
    variable_names_[variable] = std::move(name);
  }
  // The vector loop that is being printed, or null.
  void set_vector_loop(const Op* loop) { vector_loop_ = loop; }

  // Builds the expression of a value. It stands for `op` until `Rename` gives that a name.
  const std::string& Define(const Op& op);
  void Rename(const Op& op, std::string name);
  const std::string& Text(const Op* op) const { return values_.find(op)->second.text; }
  // For a variable, whose masks must all be of one type.
  std::string AssignedText(const Op* op);
  std::string Text(const Index& index);
  // Of a scalar pred.
  std::string NegatedText(const Op* op);
  // A pointer to the element, or to that which is `back` before it.
  std::string Address(const ir::Access& access, int64_t back = 0);
  std::string Element(const ir::Access& access);
  std::string StoreText(const Op& store);

  std::string LaneCount(Lanes lanes);
  // Of the tags and lane counts that were used.
  std::vector<std::string> Declarations() const;

 private:
  struct Expression {
    std::string text;
    bool needs_parentheses = false;
    ElementType mask_type = ElementType::kToken;  // Highway's masks have the type of their lanes.
  };

  Expression Build(const Op& op);
  Expression BuildCompute(const Op& op);
  Expression BuildCompare(const Op& op, Direction direction);
  Expression BuildAcrossLanes(const Op& op);
  Expression BuildSelect(const Op& op);
  Expression BuildConversion(const Op& op);
  std::string BuildLoad(const Op& op);
  std::string RuntimeCall(const Op& op, const std::string& function, const char* header,
                          std::vector<std::string> arguments);
  std::vector<std::string> WithCount(std::vector<std::string> arguments) const;

  std::string Tag(ElementType type, Lanes lanes);
  std::string Term(const Op* op) const;
  std::string Mask(const Op* op, ElementType type);
  ElementType MaskType(const Op* op) const { return values_.find(op)->second.mask_type; }

  Pointers& pointers_;
  std::set<std::string>& headers_;
  llvm::DenseMap<VariableId, std::string> variable_names_;
  llvm::DenseMap<const Op*, Expression> values_;
  std::map<std::string, std::string> tags_;  // Declarations, by name.
  std::map<std::string, std::string> lane_counts_;
  const Op* vector_loop_ = nullptr;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_EXPRESSIONS_H_
