#include "compiler/hlo/text/printer_metadata.h"

#include "compiler/hlo/graph/names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::syntax {
namespace {

struct SourceLine {
  llvm::StringRef file;
  unsigned line = 0;
};

SourceLine Split(llvm::StringRef source) {
  const auto [file, digits] = source.rsplit(':');
  unsigned line = 0;
  return !digits.getAsInteger(10, line) && line > 0 ? SourceLine{file, line} : SourceLine{source};
}

bool HasFrame(const Origin& origin) { return !origin.source.empty() && !origin.function.empty(); }

// Its rows count from 1.
class NameTable {
 public:
  size_t IdOf(llvm::StringRef name) {
    const auto [entry, is_new] = ids_.try_emplace(name, ids_.size() + 1);
    if (is_new) {
      llvm::raw_string_ostream out(rows_);
      PrintString(out << entry->second << ' ', name);
      out << '\n';
    }
    return entry->second;
  }
  const std::string& rows() const { return rows_; }

 private:
  llvm::StringMap<size_t> ids_;
  std::string rows_;
};

}  // namespace

void PrintString(llvm::raw_ostream& out, llvm::StringRef text) {
  out << '"';
  out.write_escaped(text) << '"';
}

void MetadataPrinter::PrintTables(llvm::raw_ostream& out, const Module& module) {
  NameTable files, functions;
  std::string locations, frames;
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      const Origin& origin = instruction->origin;
      const size_t id = frames_.size() + 1;
      if (!HasFrame(origin) || !frames_.try_emplace({origin.source, origin.function}, id).second) {
        continue;
      }
      const auto [file, line] = Split(origin.source);
      llvm::raw_string_ostream(locations)
          << id << " {file_name_id=" << files.IdOf(file)
          << " function_name_id=" << functions.IdOf(origin.function) << " line=" << line << "}\n";
      llvm::raw_string_ostream(frames)
          << id << " {file_location_id=" << id << " parent_frame_id=1}\n";
    }
  }
  if (frames_.empty()) return;
  out << "\nFileNames\n"
      << files.rows() << "\nFunctionNames\n"
      << functions.rows() << "\nFileLocations\n"
      << locations << "\nStackFrames\n"
      << frames;
}

void MetadataPrinter::PrintMetadata(llvm::raw_ostream& out, const Origin& origin) const {
  if (origin.source.empty() && origin.scope.empty() && origin.path.empty()) {
    return;
  }
  llvm::ListSeparator space(" ");
  out << ", metadata={";
  if (!origin.scope.empty()) {
    PrintString(out << space << "op_name=", origin.scope + "/" + Stem(origin.name));
  } else if (!origin.path.empty()) {
    PrintString(out << space << "op_name=", origin.path);
  }
  if (!origin.source.empty()) {
    const auto [file, line] = Split(origin.source);
    PrintString(out << space << "source_file=", file);
    if (line > 0) out << " source_line=" << line;
  }
  if (HasFrame(origin)) {
    out << space << "stack_frame_id=" << frames_.at({origin.source, origin.function});
  }
  out << '}';
}

}  // namespace hlo2cpp::syntax
