#include "compiler/emit/pattern_text.h"

#include <vector>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/identifiers.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

std::string Table(const std::string& declaration, llvm::ArrayRef<int64_t> numbers) {
  return ArrayText(declaration,
                   numbers.empty() ? "0" : NumbersText(numbers));  // C has no empty arrays.
}

}  // namespace

void DescribePatterns(const Interface& signature, const std::string& prefix,
                      const std::string& index_type, TemplateValues& values) {
  std::vector<llvm::StringRef> names;
  for (const InterfaceArray& result : signature.results) names.emplace_back(result.name);
  std::string patterns, rows;
  for (const auto [result, field] : llvm::zip(signature.results, PublicNames(names))) {
    const CompressedColumns* matrix = result.pattern.get();
    if (matrix == nullptr) {
      rows += "    {},\n";
      continue;
    }
    const std::string name = prefix + "_sparse_" + llvm::StringRef(field).rtrim('_').str();
    const std::string macro = llvm::StringRef(name).upper();
    std::vector<int64_t> columns;
    for (const int64_t offset : matrix->Offsets()) columns.push_back(offset % matrix->columns);
    const std::string start = "static const " + index_type + " " + name;
    patterns += llvm::formatv(
        "\n/* {0} */\nenum {{\n  {1}_ROWS = {2},\n  {1}_COLUMNS = {3},\n  {1}_NONZEROS = "
        "{4}\n};\n",
        CommentSafe(result.name), macro, matrix->rows, matrix->columns, matrix->nonzeros());
    patterns += Table(start + "_column_starts", matrix->column_starts) +
                Table(start + "_row_indices", matrix->row_indices) +
                Table(start + "_column_indices", columns);
    rows += llvm::formatv(
        "    {{{0}_ROWS, {0}_COLUMNS,\n     {1}_column_starts, {1}_row_indices},\n", macro, name);
  }
  values["patterns"] = std::move(patterns);
  values["pattern_rows"] = std::move(rows);
}

}  // namespace hlo2cpp
