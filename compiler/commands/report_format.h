// The pieces that the commands' reports share, as text and as JSON.
#ifndef HLO2CPP_COMPILER_COMMANDS_REPORT_FORMAT_H_
#define HLO2CPP_COMPILER_COMMANDS_REPORT_FORMAT_H_

#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "compiler/ir/kernel_record.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp {

// To three digits: "1.54 MB" for 1536000 and "B", and "12 us" for 1.2e-5 and "s".
std::string WithUnit(double amount, llvm::StringRef unit);

// "loops f32[8]: add.3 tanh.2 (model.py:7; HLO 11-12)", with long lists cut short.
std::string Describe(const ir::KernelRecord& kernel);

// ", at h = 3, w = 5", or nothing if there are no variables.
std::string AtClause(const SizeValues& values, const LibrarySizes& sizes);

// Prints to the standard output, indented and with the columns lined up.
void PrintTable(const std::vector<std::vector<std::string>>& rows);

// JSON has neither infinities nor text that is not UTF-8. The first become null.
llvm::json::Value JsonNumber(double number);
llvm::json::Value JsonText(llvm::StringRef text);
// A dimension that follows the sizes is the text of its expression.
llvm::json::Array ToJson(const Extents& dims, const LibrarySizes& sizes);
llvm::json::Object ToJson(const InterfaceArray& array, const LibrarySizes& sizes = {});
llvm::json::Object ToJson(const SizeValues& values, const LibrarySizes& sizes);
llvm::json::Object ToJson(const ir::KernelRecord& kernel);

// Prints a report on each function of a library. With several, each is under its function's name.
class FunctionReports {
 public:
  explicit FunctionReports(bool is_json) : is_json_(is_json) {}

  // Only one of the two is called.
  void Add(const std::string& function, llvm::function_ref<void()> print_text,
           llvm::function_ref<llvm::json::Object()> to_json);
  void Finish();

 private:
  bool is_json_;
  bool is_first_ = true;
  llvm::json::Object json_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_REPORT_FORMAT_H_
