#include "compiler/emit/size_text.h"

#include <utility>
#include <vector>

#include "compiler/emit/identifiers.h"
#include "compiler/emit/number_lists.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "runtime/sized_arrays.h"

namespace hlo2cpp {
namespace {

// Numbers the expressions that shapes and assertions have, for the runtime's tables.
class Formulas {
 public:
  explicit Formulas(const LibrarySizes& sizes) : sizes_(sizes) {}

  int64_t NumberOf(Extent extent) {
    const std::string code = extent.ToCpp();
    const auto [entry, is_new] = numbers_.try_emplace(code, numbers_.size());
    if (!is_new) return entry->second;
    runtime::SizeSet uses = 0, grows_with = 0;
    for (size_t i = 0; i < sizes_.variables.size(); ++i) {
      const Extent variable = sizes_.variables[i].extent;
      const runtime::SizeSet bit = runtime::SizeSet{1} << i;
      extent.ForEachVariable([&](Extent each) { uses |= each == variable ? bit : 0; });
      if (GrowsWith(extent, variable)) grows_with |= bit;
    }
    cases_ += llvm::formatv("    case {0}: return {1};\n", entry->second, code);
    rows_ += llvm::formatv("    {{{0:x}, {1:x}},  // {2}\n", uses, grows_with, extent.ToString());
    return entry->second;
  }

  // An initializer of runtime::SizedShape, on a line.
  std::string RowOf(const Shape& shape) {
    Dims dims;
    for (const Extent dim : shape.dims()) dims.push_back(NumberOf(dim));
    return llvm::formatv("    {{{0}, {1}, {2}, {3}},\n", Quoted(sizes_.Describe(shape)),
                         ByteWidth(shape.type()), NumberOf(shape.element_count()),
                         dims_.PointerTo(dims));
  }

  void Finish(TemplateValues& values) && {
    values["formula_cases"] = std::move(cases_);
    values["formula_rows"] = std::move(rows_);
    values["dim_formulas"] = dims_.Definition();
  }

 private:
  const LibrarySizes& sizes_;
  llvm::StringMap<int64_t> numbers_;
  NumberLists dims_{"size_t", "kDimFormulas"};
  std::string cases_, rows_;
};

void DescribeShapes(const Interface& signature, Formulas& formulas, ModelCode& code,
                    TemplateValues& values) {
  std::string rows;
  size_t arrays = 0, dims = 0;
  for (const auto* list : {&signature.arguments, &signature.results}) {
    for (const InterfaceArray& array : *list) {
      rows += formulas.RowOf(array.shape);
      ++arrays;
      dims += array.shape.rank();
    }
  }
  const size_t bytes = (arrays + 1) * runtime::kCurrentBytesPerArray + (dims + 1) * sizeof(int64_t);
  values["sized_shape_rows"] = std::move(rows);
  values["num_dims"] = std::to_string(dims);
  values["current_bytes"] = std::to_string(bytes);
  values["current_offset"] = std::to_string(code.Reserve(bytes));
}

void DescribeAssertions(const LibrarySizes& sizes, Formulas& formulas, TemplateValues& values) {
  std::string rows, comments;
  for (const SizeAssertion& assertion : sizes.assertions) {
    const std::string text = CommentSafe(sizes.Describe(assertion));
    rows +=
        llvm::formatv("    {{{0}, {1}, {2}},\n", formulas.NumberOf(assertion.rhs - assertion.lhs),
                      assertion.is_equality, Quoted(text));
    comments += "/* It must hold that " + text + ". */\n";
  }
  values["condition_rows"] = std::move(rows);
  values["num_conditions"] = std::to_string(sizes.assertions.size());
  values["assertion_comments"] = std::move(comments);
}

}  // namespace

std::string DefineSizes(llvm::ArrayRef<Extent> variables) {
  if (variables.empty()) return "";
  std::string text = "struct Sizes {\n";
  std::vector<std::string> values;
  for (const Extent variable : variables) {
    text += llvm::formatv("  int64_t {0};  // From {1} to {2}.\n", variable.variable_name(),
                          variable.min(), variable.max());
    values.push_back("values[" + std::to_string(values.size()) + "]");
  }
  return text + "};\n\ninline Sizes SizesAt(const int64_t* values) { return {" +
         llvm::join(values, ", ") + "}; }\n";
}

void DescribeSizes(const LibraryInterface& interface, ModelCode& code, TemplateValues& values,
                   TemplateLists& lists) {
  const LibrarySizes& sizes = interface.sizes;
  Extents variables;
  for (const auto& [name, extent] : sizes.variables) {
    variables.push_back(extent);
    lists["size_variables"].push_back({{"size", extent.variable_name().str()},
                                       {"SIZE", extent.variable_name().upper()},
                                       {"quoted_size", Quoted(name)},
                                       {"least", std::to_string(extent.min())},
                                       {"bound", std::to_string(extent.max())}});
  }
  values["sizes"] = DefineSizes(variables);
  if (sizes.empty()) return;
  values["sizes_offset"] = std::to_string(code.Reserve(variables.size() * sizeof(int64_t)));
  Formulas formulas(sizes);
  for (auto [function, of_function] : llvm::zip(interface.functions, lists["functions"]))
    DescribeShapes(function.signature, formulas, code, of_function);
  DescribeAssertions(sizes, formulas, values);
  std::move(formulas).Finish(values);
}

}  // namespace hlo2cpp
