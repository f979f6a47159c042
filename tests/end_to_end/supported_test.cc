// Keeps the table in docs/supported.md true.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compiler/driver/compile.h"
#include "compiler/hlo/text/unsupported.h"
#include "compiler/host/files.h"
#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/routines/linalg.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Names = std::vector<std::string>;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAreArray;

Names Documented(llvm::StringRef kind, llvm::StringRef status) {
  const auto page = llvm::cantFail(ReadFile(HLO2CPP_SOURCE_DIR "/docs/supported.md"));
  Names names;
  for (llvm::StringRef row : llvm::split(page->getBuffer(), "\n")) {
    llvm::SmallVector<llvm::StringRef> cells;
    row.split(cells, '|');
    if (cells.size() < 5 || cells[1].trim() != kind || cells[3].trim() != status) continue;
    llvm::SmallVector<llvm::StringRef> pieces;
    cells[2].split(pieces, '`');
    for (size_t i = 1; i < pieces.size(); i += 2) {
      const auto [before, rest] = pieces[i].split('{');
      const auto [choices, after] = rest.split('}');
      llvm::SmallVector<llvm::StringRef> letters;
      choices.split(letters, ',');
      for (llvm::StringRef letter : letters) names.push_back((before + letter + after).str());
    }
  }
  EXPECT_THAT(names, Not(IsEmpty())) << kind.str() << ", " << status.str();
  return names;
}

// The error or the first warning for a module that has this instruction.
std::string Complaint(const std::string& instruction) {
  CompileLog log;
  const std::string text =
      "HloModule m\nENTRY main {\n  x = f32[3] parameter(0)\n  debug_print = " + instruction +
      "\n  ROOT r = negate(x)\n}\n";
  const CompileOptions options;
  llvm::Expected<Compilation> compilation = Compilation::Start(text, options, log);
  llvm::Error error = compilation ? compilation->Optimize(log.warnings) : compilation.takeError();
  if (error) return llvm::toString(std::move(error));
  return log.warnings.empty() ? "" : log.warnings[0].message;
}

std::string CallOf(const std::string& target) {
  return " custom-call(x), custom_call_has_side_effect=true, custom_call_target=\"" + target + "\"";
}

TEST(SupportedPage, ListsEveryOpcode) {
  Names opcodes;
  for (const OpcodeInfo& info : AllOpcodes()) opcodes.push_back(info.name.str());
  EXPECT_THAT(Documented("Opcode", "Supported"), UnorderedElementsAreArray(opcodes));

  const Names refused = Documented("Opcode", "Refused");
  EXPECT_THAT(refused, IsSupersetOf(syntax::UnsupportedOpcodes()));
  for (const std::string& name : refused) {
    EXPECT_THAT(Complaint("f32[3] " + name + "(x)"), HasSubstr(name + "' is not supported"));
  }
}

TEST(SupportedPage, ListsEveryElementType) {
  Names types;
  for (size_t i = 0; i <= static_cast<size_t>(ElementType::kToken); ++i) {
    types.push_back(Name(static_cast<ElementType>(i)).str());
  }
  EXPECT_THAT(Documented("Type", "Supported"), UnorderedElementsAreArray(types));

  const Names refused = Documented("Type", "Refused");
  EXPECT_THAT(refused, UnorderedElementsAreArray(syntax::UnsupportedTypes()));
  for (const std::string& name : refused) {
    EXPECT_THAT(Complaint(name + "[3] convert(x)"), HasSubstr(name + "' is not supported"));
  }
}

TEST(SupportedPage, ListsEveryCustomCall) {
  Names targets = {"__cublas$gemm", "__cublas$lt$matmul"};
  llvm::append_range(targets, LinalgTargets());
  llvm::append_range(targets, ExpandedTargets());
  EXPECT_THAT(Documented("Custom call", "Supported"), UnorderedElementsAreArray(targets));
  for (const std::string& target : targets) {
    EXPECT_THAT(Complaint("f32[3]" + CallOf(target)), Not(HasSubstr("unsupported target")));
  }
  for (const std::string& target : Documented("Custom call", "Dropped")) {
    EXPECT_THAT(Complaint("()" + CallOf(target)), HasSubstr("dropping"));
    EXPECT_THAT(Complaint("f32[3]" + CallOf(target)), HasSubstr("error"));
  }
  for (const std::string& target : Documented("Custom call", "Refused")) {
    EXPECT_THAT(Complaint("f32[3]" + CallOf(target)), HasSubstr("unsupported target"));
  }
}

}  // namespace
}  // namespace hlo2cpp
