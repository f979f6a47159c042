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

Index Index::Of(Atom atom) {
  if (atom.bounds.min == atom.bounds.max) return atom.bounds.min;
  return Index(Term{std::make_shared<const Atom>(std::move(atom)), 1});
}

Index Index::Variable(VariableId id, Bounds bounds) { return Of({Kind::kVariable, bounds, id}); }

const Atom* Index::AsAtom() const {
  return constant_ == 0 && terms_.size() == 1 && terms_[0].factor == 1 ? terms_[0].atom.get()
                                                                       : nullptr;
}

Bounds Index::bounds() const {
  Bounds bounds{constant_, constant_};
  for (const auto& [atom, factor] : terms_) {
    const Extent first = factor * atom->bounds.min, last = factor * atom->bounds.max;
    const bool rises = factor.min() >= 0, falls = factor.max() <= 0;
    bounds.min += rises ? first : falls ? last : Min(first, last);
    bounds.max += rises ? last : falls ? first : Max(first, last);
  }
  return bounds;
}

int64_t Index::size() const {
  int64_t size = 0;
  ForEachAtom([&](const Atom&) { ++size; });
  return size;
}

bool Index::is_static() const {
  bool is_static = true;
  ForEachExtent([&](Extent extent) { is_static = is_static && extent.is_static(); });
  return is_static;
}

bool Index::is_affine() const {
  return llvm::all_of(terms_, [](const Term& term) { return term.atom->kind == Kind::kVariable; });
}

std::optional<Extent> Index::Stride(VariableId id) const {
  Extent stride;
  for (const auto& [atom, factor] : terms_) {
    if (atom->operand.Uses(id)) return std::nullopt;
    if (atom->kind == Kind::kVariable && atom->variable == id) stride += factor;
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
    if (atom.kind == Kind::kVariable) visit(atom.variable);
  });
}

void Index::ForEachExtent(llvm::function_ref<void(Extent)> visit) const {
  visit(constant_);
  for (const auto& [atom, factor] : terms_) {
    visit(factor);
    visit(atom->divisor);
    atom->operand.ForEachExtent(visit);
    if (atom->kind != Kind::kClamp) continue;
    visit(atom->bounds.min);
    visit(atom->bounds.max);
  }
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
      replaced = atom.kind == Kind::kQuotient    ? FloorDiv(operand, atom.divisor)
                 : atom.kind == Kind::kRemainder ? Mod(operand, atom.divisor)
                                                 : Clamp(operand, atom.bounds);
    }
    result = Sum(result, replaced ? *replaced * term.factor : Index(term));
  }
  return result.Recombined();
}

Index Index::Substitute(Substitution substitution) const {
  return MapVariables([&](const Atom& atom) { return substitution(atom.variable); });
}

Index Index::Rename(llvm::function_ref<VariableId(VariableId)> new_id) const {
  return MapVariables(
      [&](const Atom& atom) { return Variable(new_id(atom.variable), atom.bounds); });
}

int64_t Index::Evaluate(llvm::function_ref<int64_t(VariableId)> value_of,
                        const SizeValues& sizes) const {
  const auto evaluate = [&](const Atom& atom) {
    if (atom.kind == Kind::kVariable) return value_of(atom.variable);
    const int64_t operand = atom.operand.Evaluate(value_of, sizes);
    if (atom.kind == Kind::kClamp)
      return std::clamp(operand, atom.bounds.min.Evaluate(sizes), atom.bounds.max.Evaluate(sizes));
    const int64_t divisor = std::max<int64_t>(atom.divisor.Evaluate(sizes), 1);
    return atom.kind == Kind::kQuotient ? operand / divisor : operand % divisor;
  };
  int64_t sum = constant_.Evaluate(sizes);
  for (const auto& [atom, factor] : terms_) sum += factor.Evaluate(sizes) * evaluate(*atom);
  return sum;
}

Index Index::Substitute(VariableId id, const Index& replacement) const {
  return Substitute(
      [&](VariableId other) { return other == id ? std::optional(replacement) : std::nullopt; });
}

int Index::Compare(const Atom& a, const Atom& b) {
  if (&a == &b) return 0;
  const auto key = [](const Atom& x) { return std::tie(x.kind, x.variable); };
  if (key(a) != key(b)) return key(a) < key(b) ? -1 : 1;
  if (const int order = CompareForms(a.divisor, b.divisor)) return order;
  if (const int order = CompareForms(a.bounds.min, b.bounds.min)) return order;
  if (const int order = CompareForms(a.bounds.max, b.bounds.max)) return order;
  return Compare(a.operand, b.operand);
}

int Index::Compare(const Index& a, const Index& b) {
  if (a.terms_.size() != b.terms_.size()) return a.terms_.size() < b.terms_.size() ? -1 : 1;
  if (const int order = CompareForms(a.constant_, b.constant_)) return order;
  for (const auto [x, y] : llvm::zip(a.terms_, b.terms_)) {
    if (const int order = CompareForms(x.factor, y.factor)) return order;
    if (const int order = Compare(*x.atom, *y.atom)) return order;
  }
  return 0;
}

llvm::hash_code hash_value(const Index& index) {  // NOLINT: LLVM's name.
  llvm::hash_code hash = hash_value(index.constant_);
  for (const auto& [atom, factor] : index.terms_) {
    hash = llvm::hash_combine(hash, factor, atom->variable, atom->divisor, atom->operand);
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
    const int64_t scale = std::max({term.factor.max(), -term.factor.min(), int64_t{1}});
    if (atom.operand.range().max > kMaxScaled / scale) continue;
    const Index spelled_out =
        Sum(atom.operand, FloorDiv(atom.operand, atom.divisor) * -atom.divisor);
    const Index candidate = Sum(Sum(*this, Index(term) * -1), spelled_out * term.factor);
    if (candidate.size() < size()) return candidate.Recombined();
  }
  return *this;
}

Index operator+(const Index& a, const Index& b) { return Index::Sum(a, b).Recombined(); }

Index operator*(Index a, Extent factor) {
  if (factor == 0) return 0;
  a.constant_ *= factor;
  for (Index::Term& term : a.terms_) term.factor *= factor;
  return a;
}

// Takes out whole multiples of `divisor`, so that the least value of the rest is in [0, divisor).
Index::Division Index::DividedBy(Extent divisor) const {
  Division division{0, constant_};
  for (const auto& [atom, factor] : terms_) {
    if (const std::optional<Extent> times = ExactQuotient(factor, divisor)) {
      division.quotient.terms_.push_back({atom, *times});
    } else {
      division.rest.terms_.push_back({atom, factor});
    }
  }
  division.quotient.constant_ = FloorDiv(division.rest.bounds().min, divisor);
  division.rest.constant_ -= division.quotient.constant_ * divisor;
  return division;
}

// The largest factor of `divisor` by which this divides with no carry from its small terms.
Extent Index::SeparableFactor(Extent divisor) const {
  Extent best = 1;
  for (const Term& term : terms_) {
    const bool divides = term.factor.min() > 0 && IsMultiple(divisor, term.factor);
    const Extent factor =
        divides ? term.factor : std::gcd(term.factor.common_factor(), divisor.common_factor());
    if (factor.max() > best.max() && IsLess(DividedBy(factor).rest.bounds().max, factor))
      best = factor;
  }
  return best;
}

Index FloorDiv(const Index& dividend, Extent divisor) {
  if (divisor.max() == 0) return 0;
  const auto [quotient, rest] = dividend.DividedBy(divisor);
  const Extent max = rest.bounds().max;
  if (rest.is_constant() || IsLess(max, divisor)) return quotient;
  if (const Extent factor = rest.SeparableFactor(divisor); factor != 1) {
    return quotient + FloorDiv(rest.DividedBy(factor).quotient, *ExactQuotient(divisor, factor));
  }
  if (const Index::Term& term = rest.terms_[0];
      rest.terms_.size() == 1 && term.factor == 1 && term.atom->kind == Kind::kQuotient) {
    const Atom& inner = *term.atom;  // (x / a + c) / b is (x + c * a) / (a * b).
    return quotient +
           FloorDiv(inner.operand + rest.constant_ * inner.divisor, inner.divisor * divisor);
  }
  if (const Atom* atom = rest.AsAtom(); atom != nullptr && atom->kind == Kind::kRemainder) {
    if (const std::optional<Extent> times = ExactQuotient(atom->divisor, divisor))
      return quotient + Mod(FloorDiv(atom->operand, divisor), *times);
  }
  return quotient + Index::Of({Kind::kQuotient, {0, FloorDiv(max, divisor)}, 0, rest, divisor});
}

Index Mod(const Index& dividend, Extent divisor) {
  if (divisor.max() == 0) return 0;
  Index rest = dividend.DividedBy(divisor).rest;
  if (rest.is_constant() || IsLess(rest.bounds().max, divisor)) return rest;
  if (const Extent factor = rest.SeparableFactor(divisor); factor != 1) {
    const auto [high, low] = rest.DividedBy(factor);
    return Mod(high, *ExactQuotient(divisor, factor)) * factor + low;
  }
  const Atom* atom = rest.AsAtom();
  if (atom != nullptr && atom->kind == Kind::kRemainder && IsMultiple(atom->divisor, divisor)) {
    return Mod(atom->operand, divisor);
  }
  return Index::Of({Kind::kRemainder, {0, Max(divisor - 1, 0)}, 0, rest, divisor});
}

Index Clamp(const Index& value, Bounds bounds) {
  const Bounds own = value.bounds();
  if (bounds.Contains(own)) return value;
  bounds.max = Max(bounds.max, bounds.min);
  const auto clamped = [&](Extent end, Extent otherwise) {
    if (IsAtMost(end, bounds.min)) return bounds.min;
    if (IsAtMost(bounds.max, end)) return bounds.max;
    return bounds.Contains({end, end}) ? end : otherwise;
  };
  if (value.is_constant()) return Max(Min(own.min, bounds.max), bounds.min);
  Bounds reached{clamped(own.min, bounds.min), clamped(own.max, bounds.max)};
  if (!IsAtMost(reached.min, reached.max)) reached = bounds;
  return Index::Of({Kind::kClamp, reached, 0, value});
}

std::string Index::ToString(llvm::function_ref<std::string(VariableId)> name) const {
  const auto grouped = [&](Extent extent, bool is_simple) {
    return is_simple ? extent.ToCpp() : "(" + extent.ToCpp() + ")";
  };
  const auto spell = [&](const Atom& atom) -> std::string {
    if (atom.kind == Kind::kVariable) return name(atom.variable);
    std::string operand = atom.operand.ToString(name);
    if (atom.kind == Kind::kClamp) {
      return "rt::ClampIndex(" + operand + ", " + atom.bounds.min.ToCpp() + ", " +
             atom.bounds.max.ToCpp() + ")";
    }
    if (atom.operand.AsAtom() == nullptr) operand = "(" + operand + ")";
    const Extent divisor = Max(atom.divisor, 1);
    return operand + (atom.kind == Kind::kQuotient ? " / " : " % ") +
           grouped(divisor, divisor.is_static() || !divisor.variable_name().empty());
  };

  llvm::SmallVector<Term, 4> terms(terms_.begin(), terms_.end());
  llvm::stable_sort(terms,
                    [](const Term& a, const Term& b) { return a.factor.max() > b.factor.max(); });
  const bool constant_leads = terms.empty() || terms[0].factor.leads_with_minus();
  std::string text = constant_leads ? constant_.ToCpp() : "";
  for (Term* term = terms.begin(); term != terms.end(); ++term) {
    const Extent factor = term->factor;
    const bool is_negative = factor.leads_with_minus();
    if (!text.empty()) text += is_negative ? " - " : " + ";
    Term* opposite = std::find_if(term + 1, terms.end(),
                                  [&](const Term& other) { return other.factor == -factor; });
    if (!is_negative && factor != 1 && opposite != terms.end()) {
      text += "(" + spell(*term->atom) + " - " + spell(*opposite->atom) + ")";
      terms.erase(opposite);
    } else {
      text += spell(*term->atom);
    }
    const Extent magnitude = is_negative ? -factor : factor;
    if (magnitude != 1) text += " * " + grouped(magnitude, magnitude.is_product());
  }
  if (!constant_leads && constant_ != 0) {
    const std::string last = constant_.ToCpp();
    text += last[0] == '-' ? " - " + last.substr(1) : " + " + last;
  }
  return text;
}

}  // namespace hlo2cpp
