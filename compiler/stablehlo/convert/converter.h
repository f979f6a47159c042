// Turns functions and regions into computations, in the form in which XLA has them, so that the
// passes see the same module from either text.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_CONVERTER_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_CONVERTER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/verify/size_assertions.h"
#include "compiler/passes/rewriting/builder.h"
#include "compiler/stablehlo/convert/functions.h"
#include "compiler/stablehlo/convert/size_arithmetic.h"
#include "compiler/stablehlo/tree/first_error.h"
#include "compiler/stablehlo/tree/tree.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::stablehlo {

using Instructions = llvm::SmallVector<Instruction*, 2>;

// A computation being built, and what stands in it for each value.
struct Scope {
  Scope(std::string name, Location location, const Scope* outer);

  std::unique_ptr<Computation> computation;
  Builder builder;
  const Scope* outer;  // Of the region round this one, whose constants it may use.
  llvm::DenseMap<const Value*, Instruction*> values;
};

// After an error its functions may give null, or too few instructions.
class Converter {
 public:
  Converter(const Functions& functions, llvm::ArrayRef<std::string> ignored_attributes,
            size_t file_size, bool has_dynamic_sizes, Module& module);

  Module& module() { return module_; }
  // If it has none, every shape is as it is declared, and no arithmetic is followed.
  bool has_dynamic_sizes() const { return has_dynamic_sizes_; }
  SizeArithmetic& arithmetic() { return arithmetic_; }
  SizeAssertionList& assertions() { return assertions_; }
  FirstError& errors() { return errors_; }
  bool failed() const { return errors_.failed(); }
  bool IsIgnored(llvm::StringRef attribute) const;
  // After an error, says which op it is about, and cites the innermost that has a source line.
  void Blame(const Operation& op, llvm::StringRef source);

  // `stem` is its name if its location gives none.
  Origin OriginOf(const Operation& op, llvm::StringRef stem);
  // With a number that makes it unique, as XLA's names have: "add.3".
  std::string Numbered(llvm::StringRef stem);
  // Nothing that the graph lacks passes this. A size may be kDynamicSize, which must be filled in.
  Shape ShapeOf(const Type& type, Location location, int64_t depth = 0);
  // Shared by all the constants that have it. Null if its data do not fit its type.
  std::shared_ptr<const Literal> LiteralOf(const Attribute& tensor);
  // A file can share and repeat what the graph must copy, so the copies have a budget.
  bool Spend(size_t bytes, Location location);

  // A framework may know that two sizes are equal from a constraint, though their forms differ. So
  // this asserts that `array` has `sizes`, for the sake of `user`, and gives a slice of it that has
  // them. It gives `array` itself if they cannot be equal.
  Instruction* Conform(Scope& scope, Instruction* array, const Extents& sizes, llvm::StringRef user,
                       const Origin& origin);

  // A constant or a known size of an outer region is copied, and any other must be in `scope`.
  Instruction* Lookup(Scope& scope, const Value* value, Location location);
  // The values that `regions` take from round them, other than those, in order of first use.
  std::vector<const Value*> Captures(const Scope& scope, llvm::ArrayRef<Region> regions) const;

  void ConvertOps(Scope& scope, llvm::ArrayRef<const Value*> arguments,
                  Builder::Operands instructions, llvm::ArrayRef<Operation> operations);
  // Gives the arguments of `region` these instructions, adds its ops, and returns its results.
  Instructions Inline(Scope& scope, const Operation& owner, const Region& region,
                      Builder::Operands arguments);
  // Adds the computation to the module. Several results, or none, make a tuple.
  Computation* Finish(Scope& scope, Builder::Operands results);
  // Of a region that takes its arguments one by one, such as a reducer.
  Computation* ConvertRegion(const Scope& outer, const Operation& owner, const Region& region);

  // Null if there is none.
  const Function* FindFunction(const Operation& caller, llvm::StringRef name);
  // The function `name`, for a call with these operands. It is specialised on their sizes, and on
  // any that is a size or a global constant of JAX's. Those are removed from `operands`.
  Computation* ConvertCallee(const Operation& caller, llvm::StringRef name, Instructions& operands);
  // Of a function's body, as Inline, but it also checks the types of the results.
  Instructions InlineFunction(Scope& scope, const Function& function, Builder::Operands arguments);

 private:
  // A function, and for each argument the value or the shape that it is specialised on, if any.
  using Specialization = std::pair<const Function*, std::vector<std::string>>;

  bool IsCopiedIntoRegions(const Instruction& instruction) const;
  void AddCaptures(const Scope& scope, llvm::ArrayRef<Region> regions,
                   llvm::SetVector<const Value*>& captures) const;
  bool IsSpecializedOn(const Function& function, Builder::Operands operands, size_t i) const;
  Computation* ConvertFunction(const Function& function, Builder::Operands operands);

  const Functions& functions_;
  llvm::ArrayRef<std::string> ignored_attributes_;
  size_t budget_;
  bool has_dynamic_sizes_;
  Module& module_;
  SizeArithmetic arithmetic_;
  SizeAssertionList assertions_;
  FirstError errors_;
  bool has_blamed_ = false;
  bool has_cited_source_ = false;
  llvm::StringMap<int64_t> name_counts_;
  llvm::DenseMap<const Attribute*, std::shared_ptr<const Literal>> literals_;
  std::map<Specialization, Computation*> callees_;  // Null while one is being converted.
  int64_t depth_ = 0;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_CONVERTER_H_
