// Integer expressions for positions in arrays: a constant plus multiples of atoms, where an atom is
// a variable, or a quotient, remainder or clamp of another expression. Every variable carries its
// range, and expressions are simplified by those ranges as they are built: with 0 <= j < 8,
// (8i + j) / 8 is i. Constants, factors, divisors and ranges are extents, so the same holds with a
// size that is chosen at run time in the place of 8.
#ifndef HLO2CPP_COMPILER_INDEX_INDEX_H_
#define HLO2CPP_COMPILER_INDEX_INDEX_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "compiler/hlo/graph/extent.h"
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

// A range whose ends may depend on the sizes. It is empty at any sizes at which they cross.
struct Bounds {
  Bounds() = default;
  Bounds(Extent least, Extent greatest) : min(least), max(greatest) {}
  Bounds(Range range) : min(range.min), max(range.max) {}  // NOLINT(google-explicit-constructor)

  // What holds it at all sizes.
  Range hull() const { return {min.min(), max.max()}; }
  bool is_static() const { return min.is_static() && max.is_static(); }
  // Whether these are known to hold at all sizes.
  bool Contains(Bounds other) const { return IsAtMost(min, other.min) && IsAtMost(other.max, max); }
  bool Excludes(Bounds other) const { return IsLess(max, other.min) || IsLess(other.max, min); }
  friend bool operator==(Bounds a, Bounds b) { return a.min == b.min && a.max == b.max; }

  Extent min;
  Extent max;
};

// Whether so many things can be written out one by one.
inline bool IsStaticAtMost(Extent count, int64_t limit) {
  return count.is_static() && count.value() <= limit;
}

using VariableId = int;
struct Atom;

class Index {
 public:
  struct Term {
    std::shared_ptr<const Atom> atom;
    Extent factor;
  };
  // Gives a variable's replacement, or nothing to keep it.
  using Substitution = llvm::function_ref<std::optional<Index>(VariableId)>;

  Index(int64_t constant = 0) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  Index(Extent constant) : constant_(constant) {}       // NOLINT(google-explicit-constructor)
  explicit Index(Term term) : terms_{std::move(term)} {}
  static Index Variable(VariableId id, Bounds bounds);

  Extent constant() const { return constant_; }
  llvm::ArrayRef<Term> terms() const { return terms_; }
  // Whether it has no variable. It may still depend on the sizes.
  bool is_constant() const { return terms_.empty(); }
  std::optional<int64_t> AsNumber() const {
    return is_constant() ? constant_.AsNumber() : std::nullopt;
  }
  // Whether it is free of the sizes.
  bool is_static() const;
  Bounds bounds() const;
  Range range() const { return bounds().hull(); }
  // The number of atoms, nested ones included.
  int64_t size() const;
  bool is_affine() const;

  // How much the value grows when `id` does by one; nothing if that varies.
  std::optional<Extent> Stride(VariableId id) const;
  bool Uses(VariableId id) const { return Stride(id) != Extent(0); }
  // These visit nested atoms too.
  void ForEachAtom(llvm::function_ref<void(const Atom&)> visit) const;
  void ForEachVariable(llvm::function_ref<void(VariableId)> visit) const;
  // Those that its value is computed from, which the ranges of its variables are not.
  void ForEachExtent(llvm::function_ref<void(Extent)> visit) const;
  Index Substitute(Substitution substitution) const;
  Index Substitute(VariableId id, const Index& replacement) const;

  // Each variable keeps its range.
  Index Rename(llvm::function_ref<VariableId(VariableId)> new_id) const;
  int64_t Evaluate(llvm::function_ref<int64_t(VariableId)> value_of,
                   const SizeValues& sizes = SizeValues()) const;
  // As a C++ expression.
  std::string ToString(llvm::function_ref<std::string(VariableId)> name) const;

  friend Index operator+(const Index& a, const Index& b);
  friend Index operator-(const Index& a, const Index& b) { return a + b * -1; }
  friend Index operator*(Index a, Extent factor);
  // A divisor of 0 is the size of an empty array, which is never indexed, so any result will do.
  friend Index FloorDiv(const Index& dividend, Extent divisor);
  friend Index Mod(const Index& dividend, Extent divisor);
  // Where the bounds are empty, it gives the lower one.
  friend Index Clamp(const Index& value, Bounds bounds);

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
  Division DividedBy(Extent divisor) const;
  Extent SeparableFactor(Extent divisor) const;
  const Atom* AsAtom() const;

  Extent constant_;
  llvm::SmallVector<Term, 2> terms_;  // Sorted by atom, with no zero factor.
};

struct Atom {
  enum class Kind : uint8_t { kVariable, kQuotient, kRemainder, kClamp };

  Kind kind;
  Bounds bounds;
  VariableId variable = 0;
  Index operand = {};   // A dividend is never negative, so C++'s `/` and `%` are right for it.
  Extent divisor = {};  // Where it is 0, no element is wanted, and it is taken as 1.
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_INDEX_INDEX_H_
