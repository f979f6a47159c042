#include "compiler/hlo/graph/names.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Words = llvm::SmallVector<llvm::StringRef, 8>;

Words WordsOf(llvm::StringRef name) {
  Words words;
  while (!(name = name.drop_until(llvm::isAlnum)).empty()) {
    words.push_back(name.take_while(llvm::isAlnum));
    name = name.drop_front(words.back().size());
  }
  return words;
}

bool HasLetter(llvm::StringRef text) { return llvm::any_of(text, llvm::isAlpha); }

}  // namespace

std::string Stem(llvm::StringRef name) {
  const auto [stem, number] = name.rsplit('.');
  return (!number.empty() && llvm::all_of(number, llvm::isDigit) ? stem : name).str();
}

std::string ContextOf(const Origin& origin) {
  Words scopes;
  llvm::StringRef(origin.scope).split(scopes, '/');
  for (const llvm::StringRef scope : llvm::reverse(scopes)) {
    // JAX makes a scope of an einsum's subscripts.
    if (HasLetter(scope) && !scope.contains("->")) return scope.str();
  }
  return origin.function;
}

std::string ReadableName(const Instruction& op) {
  std::string stem = Stem(op.name());
  const std::string context = ContextOf(op.origin);
  const bool is_users = stem == op.name() || op.operands.empty();
  return is_users || context.empty() || context == stem ? stem : context + "." + stem;
}

std::string ReadableName(Value value) {
  if (value.op->Is(Opcode::kWhile) || value.op->Is(Opcode::kMapWhile)) return Stem(NameOf(value));
  return ReadableName(*value.op) + (value.result > 0 ? "_" + std::to_string(value.result) : "");
}

std::string CommonName(llvm::StringRef a, llvm::StringRef b) {
  if (a == b) return a.str();
  const Words first = WordsOf(a), second = WordsOf(b);
  const auto tail =
      std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first.base();
  const auto head = std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first;
  std::string common = llvm::join(std::find_if(tail, first.end(), HasLetter), first.end(), ".");
  if (common.empty()) common = llvm::join(first.begin(), head, ".");
  return common.empty() ? a.str() : common;
}

}  // namespace hlo2cpp
