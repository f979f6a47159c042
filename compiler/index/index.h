// Integer expressions for positions in arrays: a constant plus multiples of atoms, where an atom is
// a variable, or a quotient, remainder or clamp of another expression. Every variable carries its
// range, and expressions are simplified by those ranges as they are built: with 0 <= j < 8,
// (8i + j) / 8 is i.
#ifndef HLO2CPP_COMPILER_INDEX_INDEX_H_
#define HLO2CPP_COMPILER_INDEX_INDEX_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace hlo2cpp {

// Both ends are included.
struct Range {
  int64_t min = 0;
  int64_t max = 0;

  bool Contains(Range other) const { return min <= other.min && other.max <= max; }
  bool Overlaps(Range other) const { return min <= other.max && other.min <= max; }
  bool operator==(Range other) const { return min == other.min && max == other.max; }
};

// These round towards minus and plus infinity, unlike C++.
int64_t FloorDiv(int64_t dividend, int64_t divisor);
int64_t CeilDiv(int64_t dividend, int64_t divisor);

using VariableId = int;
struct Atom;

class Index {
 public:
  struct Term {
    std::shared_ptr<const Atom> atom;
    int64_t factor;
  };
  // Gives a variable's replacement, or nothing to keep it.
  using Substitution = llvm::function_ref<std::optional<Index>(VariableId)>;

  Index(int64_t constant = 0) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  explicit Index(Term term) : terms_{std::move(term)} {}
  static Index Variable(VariableId id, Range range);

  int64_t constant() const { return constant_; }
  llvm::ArrayRef<Term> terms() const { return terms_; }
  bool is_constant() const { return terms_.empty(); }
  Range range() const;
  // The number of atoms, nested ones included.
  int64_t size() const;
  bool is_affine() const;

  // How much the value grows when `id` does by one; nothing if that varies.
  std::optional<int64_t> Stride(VariableId id) const;
  bool Uses(VariableId id) const { return Stride(id) != 0; }
  // Both visit nested atoms too.
  void ForEachAtom(llvm::function_ref<void(const Atom&)> visit) const;
  void ForEachVariable(llvm::function_ref<void(VariableId)> visit) const;
  Index Substitute(Substitution substitution) const;
  Index Substitute(VariableId id, const Index& replacement) const;

  // Each variable keeps its range.
  Index Rename(llvm::function_ref<VariableId(VariableId)> new_id) const;
  int64_t Evaluate(llvm::function_ref<int64_t(VariableId)> value_of) const;

  // As a C++ expression.
  std::string ToString(llvm::function_ref<std::string(VariableId)> name) const;

  friend Index operator+(const Index& a, const Index& b);
  friend Index operator-(const Index& a, const Index& b) { return a + b * -1; }
  friend Index operator*(Index a, int64_t factor);
  friend Index FloorDiv(const Index& dividend, int64_t divisor);
  friend Index Mod(const Index& dividend, int64_t divisor);
  friend Index Clamp(const Index& value, Range bounds);

  // Equal expressions have equal values. The reverse usually holds, but need not.
  friend bool operator==(const Index& a, const Index& b) { return Compare(a, b) == 0; }
  friend bool operator!=(const Index& a, const Index& b) { return Compare(a, b) != 0; }
  friend llvm::hash_code hash_value(const Index& index);  // NOLINT: LLVM's name.

 private:
  struct Division;

  static Index Of(Atom atom);
  static int Compare(const Index& a, const Index& b);
  static int Compare(const Atom& a, const Atom& b);
  static Index Sum(const Index& a, const Index& b);
  Index MapVariables(llvm::function_ref<std::optional<Index>(const Atom&)> map) const;
  Index Recombined() const;
  Division DividedBy(int64_t divisor) const;
  int64_t SeparableFactor(int64_t divisor) const;
  const Atom* AsAtom() const;

  int64_t constant_ = 0;
  llvm::SmallVector<Term, 2> terms_;  // Sorted by atom, with no zero factor.
};

struct Atom {
  enum class Kind : uint8_t { kVariable, kQuotient, kRemainder, kClamp };

  Kind kind;
  Range range;
  int64_t number = 0;  // A variable's id, or the divisor.
  Index operand;       // A dividend is never negative, so C++'s `/` and `%` are right for it.

  VariableId variable() const { return static_cast<VariableId>(number); }
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_INDEX_INDEX_H_
