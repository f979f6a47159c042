#include "compiler/hlo/text/parser_metadata.h"

#include <utility>

#include "compiler/hlo/graph/origins.h"

namespace hlo2cpp::syntax {

void SourceTables::ReadTables(TokenStream& in) {
  const auto read_table = [&](llvm::StringRef title, llvm::function_ref<void(int64_t)> read_row) {
    if (in.next().Is('{') || in.next().Is('(') || !in.TakeIf(title)) return;
    while (in.current().IsDigits()) read_row(in.ReadInteger());
  };
  read_table("FileNames", [&](int64_t id) { files_[id] = WithoutFolders(in.ReadString()); });
  read_table("FunctionNames",
             [&](int64_t id) { functions_[id] = ShortFunctionName(in.ReadString()); });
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
      file = WithoutFolders(in.ReadString());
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
  if (!file.empty()) metadata.source = SourceOf(file, line);
  metadata.scope = ScopeOf(op_name);
  // JAX names an op by its scopes, and an argument by its place in the user's structures.
  if (op_name.size() <= kMaxOriginLength && op_name.find('(') == std::string::npos)
    metadata.path = std::move(op_name);
  return metadata;
}

}  // namespace hlo2cpp::syntax
