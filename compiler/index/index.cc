#include "compiler/index/index.h"

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <numeric>
#include <tuple>
#include <utility>

namespace hlo2cpp {

using Kind = Atom::Kind;

// A value as quotient * divisor + rest.
struct Index::Division {
  Index quotient;
  Index rest;
};

int64_t FloorDiv(int64_t dividend, int64_t divisor) {
  const bool rounded_up = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
  return dividend / divisor - (rounded_up ? 1 : 0);
}

int64_t CeilDiv(int64_t dividend, int64_t divisor) { return -FloorDiv(-dividend, divisor); }

Index Index::Of(Atom atom) {
  if (atom.range.min == atom.range.max) return atom.range.min;
  return Index(Term{std::make_shared<const Atom>(std::move(atom)), 1});
}

Index Index::Variable(VariableId id, Range range) { return Of({Kind::kVariable, range, id, {}}); }

const Atom* Index::AsAtom() const {
  return constant_ == 0 && terms_.size() == 1 && terms_[0].factor == 1 ? terms_[0].atom.get()
                                                                       : nullptr;
}

Range Index::range() const {
  Range range{constant_, constant_};
  for (const auto& [atom, factor] : terms_) {
    range.min += factor * (factor > 0 ? atom->range.min : atom->range.max);
    range.max += factor * (factor > 0 ? atom->range.max : atom->range.min);
  }
  return range;
}

int64_t Index::size() const {
  int64_t size = 0;
  ForEachAtom([&](const Atom&) { ++size; });
  return size;
}

bool Index::is_affine() const {
  return llvm::all_of(terms_, [](const Term& term) { return term.atom->kind == Kind::kVariable; });
}

std::optional<int64_t> Index::Stride(VariableId id) const {
  int64_t stride = 0;
  for (const auto& [atom, factor] : terms_) {
    if (atom->operand.Uses(id)) return std::nullopt;
    if (atom->kind == Kind::kVariable && atom->number == id) stride += factor;
  }
  return stride;
}

void Index::ForEachAtom(llvm::function_ref<void(const Atom&)> visit) const {
  for (const Term& term : terms_) {
    term.atom->operand.ForEachAtom(visit);
    visit(*term.atom);
  }
}

void Index::ForEachVariable(llvm::function_ref<void(VariableId)> visit) const {
  ForEachAtom([&](const Atom& atom) {
    if (atom.kind == Kind::kVariable) visit(atom.variable());
  });
}

Index Index::MapVariables(llvm::function_ref<std::optional<Index>(const Atom&)> map) const {
  Index result = constant_;
  for (const Term& term : terms_) {
    const Atom& atom = *term.atom;
    const Index operand = atom.operand.MapVariables(map);
    std::optional<Index> replaced;
    if (atom.kind == Kind::kVariable) {
      replaced = map(atom);
    } else if (operand != atom.operand) {
      replaced = atom.kind == Kind::kQuotient    ? FloorDiv(operand, atom.number)
                 : atom.kind == Kind::kRemainder ? Mod(operand, atom.number)
                                                 : Clamp(operand, atom.range);
    }
    result = Sum(result, replaced ? *replaced * term.factor : Index(term));
  }
  return result.Recombined();
}

Index Index::Substitute(Substitution substitution) const {
  return MapVariables([&](const Atom& atom) { return substitution(atom.variable()); });
}

Index Index::Rename(llvm::function_ref<VariableId(VariableId)> new_id) const {
  return MapVariables(
      [&](const Atom& atom) { return Variable(new_id(atom.variable()), atom.range); });
}

int64_t Index::Evaluate(llvm::function_ref<int64_t(VariableId)> value_of) const {
  int64_t sum = constant_;
  for (const auto& [atom, factor] : terms_) {
    const int64_t operand = atom->operand.Evaluate(value_of);
    sum += factor * (atom->kind == Kind::kVariable   ? value_of(atom->variable())
                     : atom->kind == Kind::kQuotient ? operand / atom->number
                     : atom->kind == Kind::kRemainder
                         ? operand % atom->number
                         : std::clamp(operand, atom->range.min, atom->range.max));
  }
  return sum;
}

Index Index::Substitute(VariableId id, const Index& replacement) const {
  return Substitute(
      [&](VariableId other) { return other == id ? std::optional(replacement) : std::nullopt; });
}

int Index::Compare(const Atom& a, const Atom& b) {
  if (&a == &b) return 0;
  const auto key = [](const Atom& x) {
    return std::tie(x.kind, x.number, x.range.min, x.range.max);
  };
  if (key(a) != key(b)) return key(a) < key(b) ? -1 : 1;
  return Compare(a.operand, b.operand);
}

int Index::Compare(const Index& a, const Index& b) {
  const auto key = [](const Index& x) { return std::pair(x.terms_.size(), x.constant_); };
  if (key(a) != key(b)) return key(a) < key(b) ? -1 : 1;
  for (const auto [x, y] : llvm::zip(a.terms_, b.terms_)) {
    if (x.factor != y.factor) return x.factor < y.factor ? -1 : 1;
    if (const int order = Compare(*x.atom, *y.atom)) return order;
  }
  return 0;
}

llvm::hash_code hash_value(const Index& index) {  // NOLINT: LLVM's name.
  llvm::hash_code hash = llvm::hash_value(index.constant_);
  for (const auto& [atom, factor] : index.terms_) {
    hash = llvm::hash_combine(hash, factor, atom->number, atom->operand);
  }
  return hash;
}

Index Index::Sum(const Index& a, const Index& b) {
  Index sum = a.constant_ + b.constant_;
  const Term* x = a.terms_.begin();
  const Term* y = b.terms_.begin();
  while (x != a.terms_.end() && y != b.terms_.end()) {
    const int order = Compare(*x->atom, *y->atom);
    if (order != 0) {
      sum.terms_.push_back(order < 0 ? *x++ : *y++);
      continue;
    }
    if (x->factor + y->factor != 0) sum.terms_.push_back({x->atom, x->factor + y->factor});
    ++x;
    ++y;
  }
  sum.terms_.append(x, a.terms_.end());
  sum.terms_.append(y, b.terms_.end());
  return sum;
}

// Undoes a reshape: x / n * n + x % n is x.
Index Index::Recombined() const {
  // Far beyond any array's offsets. An x that is scaled past it cancels nothing, and may overflow.
  constexpr int64_t kMaxScaled = int64_t{1} << 56;
  for (const Term& term : terms_) {
    const Atom& atom = *term.atom;
    if (atom.kind != Kind::kRemainder || terms_.size() == 1) continue;
    if (atom.operand.range().max > kMaxScaled / std::abs(term.factor)) continue;
    const Index spelled_out = Sum(atom.operand, FloorDiv(atom.operand, atom.number) * -atom.number);
    const Index candidate = Sum(Sum(*this, Index(term) * -1), spelled_out * term.factor);
    if (candidate.size() < size()) return candidate.Recombined();
  }
  return *this;
}

Index operator+(const Index& a, const Index& b) { return Index::Sum(a, b).Recombined(); }

Index operator*(Index a, int64_t factor) {
  if (factor == 0) return 0;
  a.constant_ *= factor;
  for (Index::Term& term : a.terms_) term.factor *= factor;
  return a;
}

// Takes out whole multiples of `divisor`, so that the least value of the rest is in [0, divisor).
Index::Division Index::DividedBy(int64_t divisor) const {
  Division division{0, constant_};
  for (const auto& [atom, factor] : terms_) {
    if (factor % divisor == 0) {
      division.quotient.terms_.push_back({atom, factor / divisor});
    } else {
      division.rest.terms_.push_back({atom, factor});
    }
  }
  division.quotient.constant_ = FloorDiv(division.rest.range().min, divisor);
  division.rest.constant_ -= division.quotient.constant_ * divisor;
  return division;
}

// The largest factor of `divisor` by which this divides with no carry from its small terms.
int64_t Index::SeparableFactor(int64_t divisor) const {
  int64_t best = 1;
  for (const Term& term : terms_) {
    const int64_t factor = std::gcd(term.factor, divisor);
    if (factor > best && DividedBy(factor).rest.range().max < factor) best = factor;
  }
  return best;
}

Index FloorDiv(const Index& dividend, int64_t divisor) {
  assert(divisor > 0);
  const auto [quotient, rest] = dividend.DividedBy(divisor);
  const int64_t max = rest.range().max;
  if (max < divisor) return quotient;
  if (const int64_t factor = rest.SeparableFactor(divisor); factor > 1) {
    return quotient + FloorDiv(rest.DividedBy(factor).quotient, divisor / factor);
  }
  if (const Index::Term& term = rest.terms_[0];
      rest.terms_.size() == 1 && term.factor == 1 && term.atom->kind == Kind::kQuotient) {
    const Atom& inner = *term.atom;  // (x / a + c) / b is (x + c * a) / (a * b).
    return quotient +
           FloorDiv(inner.operand + rest.constant_ * inner.number, inner.number * divisor);
  }
  const Atom* atom = rest.AsAtom();
  if (atom != nullptr && atom->kind == Kind::kRemainder && atom->number % divisor == 0) {
    return quotient + Mod(FloorDiv(atom->operand, divisor), atom->number / divisor);
  }
  return quotient + Index::Of({Kind::kQuotient, {0, max / divisor}, divisor, rest});
}

Index Mod(const Index& dividend, int64_t divisor) {
  assert(divisor > 0);
  Index rest = dividend.DividedBy(divisor).rest;
  if (rest.range().max < divisor) return rest;
  if (const int64_t factor = rest.SeparableFactor(divisor); factor > 1) {
    const auto [high, low] = rest.DividedBy(factor);
    return Mod(high, divisor / factor) * factor + low;
  }
  const Atom* atom = rest.AsAtom();
  if (atom != nullptr && atom->kind == Kind::kRemainder && atom->number % divisor == 0) {
    return Mod(atom->operand, divisor);
  }
  return Index::Of({Kind::kRemainder, {0, divisor - 1}, divisor, rest});
}

Index Clamp(const Index& value, Range bounds) {
  const Range range = value.range();
  if (bounds.Contains(range)) return value;
  const Range clamped{std::clamp(range.min, bounds.min, bounds.max),
                      std::clamp(range.max, bounds.min, bounds.max)};
  return Index::Of({Kind::kClamp, clamped, 0, value});
}

std::string Index::ToString(llvm::function_ref<std::string(VariableId)> name) const {
  const auto spell = [&](const Atom& atom) -> std::string {
    if (atom.kind == Kind::kVariable) return name(atom.variable());
    std::string operand = atom.operand.ToString(name);
    if (atom.kind == Kind::kClamp) {
      return "rt::ClampIndex(" + operand + ", " + std::to_string(atom.range.min) + ", " +
             std::to_string(atom.range.max) + ")";
    }
    if (atom.operand.AsAtom() == nullptr) operand = "(" + operand + ")";
    return operand + (atom.kind == Kind::kQuotient ? " / " : " % ") + std::to_string(atom.number);
  };
  llvm::SmallVector<Term, 4> terms(terms_.begin(), terms_.end());
  llvm::stable_sort(terms, [](const Term& a, const Term& b) { return a.factor > b.factor; });
  const bool constant_leads = terms.empty() || terms[0].factor < 0;
  std::string text = constant_leads ? std::to_string(constant_) : "";
  for (Term* term = terms.begin(); term != terms.end(); ++term) {
    const int64_t factor = term->factor;
    if (!text.empty()) text += factor < 0 ? " - " : " + ";
    Term* opposite = std::find_if(term + 1, terms.end(),
                                  [&](const Term& other) { return other.factor == -factor; });
    if (factor > 1 && opposite != terms.end()) {
      text += "(" + spell(*term->atom) + " - " + spell(*opposite->atom) + ")";
      terms.erase(opposite);
    } else {
      text += spell(*term->atom);
    }
    if (std::abs(factor) != 1) text += " * " + std::to_string(std::abs(factor));
  }
  if (!constant_leads && constant_ != 0) {
    text += (constant_ < 0 ? " - " : " + ") + std::to_string(std::abs(constant_));
  }
  return text;
}

}  // namespace hlo2cpp
