#include "compiler/hlo/text/parser_metadata.h"

#include <utility>
#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::syntax {
namespace {

// Every instruction keeps a copy.
constexpr size_t kMaxLength = 255;

// The folders belong to the machine that exported the module, and would be copied to every
// instruction.
std::string ReadFileName(TokenStream& in) {
  const std::string path = in.ReadString();
  return path.substr(path.find_last_of("/\\") + 1, kMaxLength);
}

// The name that matters in Python's qualified one: "Block" for "net.<locals>.Block.__call__".
std::string ReadFunctionName(TokenStream& in) {
  const std::string qualified = in.ReadString();
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(qualified).take_back(kMaxLength).split(parts, '.');
  llvm::erase_if(parts, [](llvm::StringRef part) {
    return StartsWith(part, "<") || StartsWith(part, "__") || part == "forward";
  });
  return parts.empty() ? "" : parts.back().str();
}

// Whether JAX, and not the user, puts this part in an op's name.
bool IsStructural(llvm::StringRef part) {
  constexpr llvm::StringLiteral kParts[] = {"body", "checkpoint", "closed_call", "cond", "while"};
  return llvm::is_contained(kParts, part) || StartsWith(part, "jit(") || part.contains("()") ||
         (StartsWith(part, "branch_") && EndsWith(part, "_fun"));
}

// The scope of "jit(f)/encoder/while/body/attention/exp" is "encoder/attention".
std::string ScopeOf(llvm::StringRef op_name) {
  llvm::SmallVector<llvm::StringRef> parts;
  op_name.take_front(kMaxLength).split(parts, '/');
  parts.pop_back();
  llvm::erase_if(parts, IsStructural);
  return llvm::join(parts, "/");
}

}  // namespace

void SourceTables::ReadTables(TokenStream& in) {
  const auto read_table = [&](llvm::StringRef title, llvm::function_ref<void(int64_t)> read_row) {
    if (in.next().Is('{') || in.next().Is('(') || !in.TakeIf(title)) return;
    while (in.current().IsDigits()) read_row(in.ReadInteger());
  };
  read_table("FileNames", [&](int64_t id) { files_[id] = ReadFileName(in); });
  read_table("FunctionNames", [&](int64_t id) { functions_[id] = ReadFunctionName(in); });
  read_table("FileLocations", [&](int64_t id) { locations_[id] = ReadMetadata(in); });
  read_table("StackFrames", [&](int64_t id) { frames_[id] = ReadMetadata(in); });
}

Metadata SourceTables::ReadMetadata(TokenStream& in) const {
  std::string file;
  int64_t line = 0;
  Metadata metadata;
  std::string op_name;
  in.Expect('{');
  while (!in.failed() && !in.TakeIf('}')) {
    const Token name = in.Expect(TokenKind::kWord, "a field of the metadata or '}'");
    in.Expect('=');
    if (name.Is("source_file")) {
      file = ReadFileName(in);
    } else if (name.Is("file_name_id")) {
      file = files_.lookup(in.ReadInteger());
    } else if (name.Is("source_line") || name.Is("line")) {
      line = in.ReadInteger();
    } else if (name.Is("file_location_id")) {
      metadata = locations_.lookup(in.ReadInteger());
    } else if (name.Is("stack_frame_id")) {
      metadata = frames_.lookup(in.ReadInteger());
    } else if (name.Is("function_name_id")) {
      metadata.function = functions_.lookup(in.ReadInteger());
    } else if (name.Is("op_name")) {
      op_name = in.ReadString();
    } else {
      in.SkipValue();
    }
    in.TakeIf(',');
  }
  if (!file.empty()) metadata.source = line > 0 ? file + ":" + std::to_string(line) : file;
  metadata.scope = ScopeOf(op_name);
  // JAX names an op by its scopes, and an argument by its place in the user's structures.
  if (op_name.size() <= kMaxLength && op_name.find('(') == std::string::npos)
    metadata.path = std::move(op_name);
  return metadata;
}

}  // namespace hlo2cpp::syntax
