#include "compiler/hlo/parser_metadata.h"

namespace hlo2cpp::syntax {
namespace {

// The folders belong to the machine that exported the module, and would be copied to every
// instruction.
std::string ReadFileName(TokenStream& in) {
  constexpr size_t kMaxLength = 255;
  const std::string path = in.ReadString();
  return path.substr(path.find_last_of("/\\") + 1, kMaxLength);
}

}  // namespace

void SourceTables::ReadTables(TokenStream& in) {
  const auto read_table = [&](llvm::StringRef title, llvm::function_ref<void(int64_t)> read_row) {
    if (in.next().Is('{') || in.next().Is('(') || !in.TakeIf(title)) return;
    while (in.current().IsDigits()) read_row(in.ReadInteger());
  };
  read_table("FileNames", [&](int64_t id) { files_[id] = ReadFileName(in); });
  read_table("FunctionNames", [&](int64_t) { in.ReadString(); });
  read_table("FileLocations", [&](int64_t id) { locations_[id] = ReadMetadata(in); });
  read_table("StackFrames", [&](int64_t id) { frames_[id] = ReadMetadata(in); });
}

std::string SourceTables::ReadMetadata(TokenStream& in) const {
  std::string file;
  int64_t line = 0;
  std::string referred;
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
      referred = locations_.lookup(in.ReadInteger());
    } else if (name.Is("stack_frame_id")) {
      referred = frames_.lookup(in.ReadInteger());
    } else {
      in.SkipValue();
    }
    in.TakeIf(',');
  }
  if (file.empty()) return referred;
  return line > 0 ? file + ":" + std::to_string(line) : file;
}

}  // namespace hlo2cpp::syntax
