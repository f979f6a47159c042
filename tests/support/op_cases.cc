#include "tests/support/op_cases.h"

#include <cstdlib>

#include "compiler/eval/evaluator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "tests/support/op_cases_text.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using Pieces = llvm::SmallVector<llvm::StringRef, 16>;

Pieces Split(llvm::StringRef text, llvm::StringRef separator) {
  Pieces pieces;
  text.split(pieces, separator, /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return pieces;
}

double ReadFloat(llvm::StringRef text) { return std::strtod(text.str().c_str(), nullptr); }

Literal ReadArray(const Shape& shape, llvm::StringRef text) {
  const Pieces words = Split(text, " ");
  if (static_cast<int64_t>(words.size()) != shape.element_count().value()) {
    llvm::report_fatal_error("'" + text + "' does not fill " + shape.ToString());
  }
  Literal array(shape);
  int64_t i = 0;
  for (llvm::StringRef word : words) {
    if (IsComplex(shape.type())) {
      array.SetComplex(i++, {ReadFloat(word.split(',').first), ReadFloat(word.split(',').second)});
    } else if (IsFloat(shape.type())) {
      array.SetFloat(i++, ReadFloat(word));
    } else {
      array.SetBits(i++, std::strtoull(word.str().c_str(), nullptr, 0));
    }
  }
  return array;
}

// Each array's values end with `|`.
std::vector<Literal> ReadArrays(const std::vector<Shape>& shapes, llvm::StringRef text) {
  std::vector<Literal> arrays;
  for (const Shape& shape : shapes) {
    const auto [values, rest] = text.split('|');
    arrays.push_back(ReadArray(shape, values));
    text = rest;
  }
  if (!text.empty()) llvm::report_fatal_error("'" + text + "' belongs to no array");
  return arrays;
}

// `text` starts after the word `case`.
OpCase ReadCase(llvm::StringRef text) {
  const auto [title, body] = text.split('\n');
  const auto [name, tolerance_factor] = title.split(' ');
  const std::string joined = llvm::join(Split(body, "\n "), " ");
  std::string computations;
  std::string entry;
  std::string arguments;
  std::string results;
  std::vector<std::string> returned;
  int parameter_count = 0;
  for (llvm::StringRef line : Split(joined, "\n")) {
    const auto [keyword, rest] = line.split(' ');
    const auto [code, values] = rest.split("=>");
    if (keyword == "def") {
      computations += code.str() + "\n";
    } else if (keyword == "in") {
      const auto [parameter, shape] = code.split(' ');
      entry += ("  " + parameter + " = " + shape + " parameter(").str() +
               std::to_string(parameter_count++) + ")\n";
      arguments += values.str() + "|";
    } else if (keyword == "out") {
      returned.push_back("out" + std::to_string(returned.size()));
      entry += "  " + returned.back() + " = " + code.str() + "\n";
      results += values.str() + "|";
    } else {
      entry += "  " + code.str() + "\n";
    }
  }
  const std::string hlo = "HloModule " + name.str() + "\n" + computations + "ENTRY main {\n" +
                          entry + "  ROOT results = tuple(" + llvm::join(returned, ", ") + ")\n}\n";
  const Module module = ParseAndVerify(hlo);
  return {name.str(), hlo, ReadArrays(ArgumentShapes(module), arguments),
          ReadArrays(module.entry->root->shape.Leaves(), results), ReadFloat(tolerance_factor)};
}

}  // namespace

std::vector<OpCase> AllOpCases() {
  std::vector<OpCase> cases;
  for (const char* family : {kIntegerOpCases, kFloatOpCases, kMovementOpCases, kNumericOpCases}) {
    for (llvm::StringRef text : Split(family, "\ncase ")) cases.push_back(ReadCase(text));
  }
  return cases;
}

}  // namespace hlo2cpp
