// Extents as text, in JAX's notation and in C++.

#include <string>

#include "compiler/hlo/graph/extent.h"
#include "compiler/hlo/graph/polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Kind = SizeAtom::Kind;

// The term by which an extent is best written as one maximum or minimum, if it has just one.
std::optional<SizeTerm> LonePositivePart(const SizeTerms& terms) {
  const auto is_one = [](const SizeTerm& term) {
    return term.atoms.size() == 1 && term.atoms[0]->kind == Kind::kPositivePart;
  };
  if (llvm::count_if(terms, is_one) != 1) return std::nullopt;
  const SizeTerm& term = *llvm::find_if(terms, is_one);
  const Extent rest = Polynomial::Sum(terms) - Polynomial::Sum({term});
  const Extent other = rest + term.atoms[0]->operand * term.factor;
  const bool is_shorter = rest.complexity() + other.complexity() <=
                          rest.complexity() + term.atoms[0]->operand.complexity();
  return is_shorter ? std::optional(term) : std::nullopt;
}

enum class Notation : uint8_t { kJax, kCpp };

class Writer {
 public:
  explicit Writer(Notation notation) : notation_(notation) {}

  std::string Sum(Extent extent) const {
    SizeTerms terms = Polynomial::TermsOf(extent);
    if (terms.empty()) return "0";
    if (const std::optional<SizeTerm> part = LonePositivePart(terms)) {
      const Extent rest = extent - Polynomial::Sum({*part});
      return Extreme(part->factor > 0 ? "max" : "min",
                     rest + part->atoms[0]->operand * part->factor, rest);
    }
    std::string text;
    for (const SizeTerm& term : terms) {
      if (term.factor < 0) text += text.empty() ? "-" : " - ";
      if (term.factor > 0 && !text.empty()) text += " + ";
      text += Product(term);
    }
    return text;
  }

 private:
  bool is_cpp() const { return notation_ == Notation::kCpp; }

  // Without its sign.
  std::string Product(const SizeTerm& term) const {
    llvm::SmallVector<std::string, 3> factors;
    for (const SizeAtom* atom : term.atoms) factors.push_back(Atom(*atom));
    if (std::abs(term.factor) != 1 || factors.empty()) {
      factors.insert(is_cpp() ? factors.end() : factors.begin(),
                     std::to_string(std::abs(term.factor)));
    }
    return llvm::join(factors, is_cpp() ? " * " : "*");
  }

  std::string Atom(const SizeAtom& atom) const {
    if (atom.kind == Kind::kVariable) return is_cpp() ? "sizes." + atom.name : atom.name;
    if (atom.kind == Kind::kPositivePart) return Extreme("max", atom.operand, 0);
    if (!is_cpp()) return "floordiv(" + Sum(atom.operand) + ", " + Sum(atom.divisor) + ")";
    const Extent divisor = Max(atom.divisor, 1);
    if (atom.operand.min() < 0)
      return "rt::FloorDivide(" + Sum(atom.operand) + ", " + Sum(divisor) + ")";
    return "(" + Operand(atom.operand) + " / " + Operand(divisor) + ")";
  }

  std::string Operand(Extent extent) const {
    const bool is_simple = extent.is_static() || !extent.variable_name().empty();
    return is_simple ? Sum(extent) : "(" + Sum(extent) + ")";
  }

  std::string Extreme(const std::string& function, Extent a, Extent b) const {
    if (a.is_static()) std::swap(a, b);
    return (is_cpp() ? "std::" + function + "<int64_t>" : function) + "(" + Sum(a) + ", " + Sum(b) +
           ")";
  }

  Notation notation_;
};

}  // namespace

std::string Extent::ToString() const { return Writer(Notation::kJax).Sum(*this); }

std::string Extent::ToCpp() const { return Writer(Notation::kCpp).Sum(*this); }

bool Extent::is_product() const {
  const SizeTerms terms = Polynomial::TermsOf(*this);
  return terms.size() <= 1 || LonePositivePart(terms);
}

}  // namespace hlo2cpp
