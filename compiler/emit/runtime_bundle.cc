#include "compiler/emit/runtime_bundle.h"

#include "compiler/emit/embedded_files.h"
#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

class Bundler {
 public:
  explicit Bundler(bool freestanding) : is_freestanding_(freestanding) {
    if (freestanding) Add("runtime/freestanding/highway.h");  // First, since it redefines types.
  }

  void Add(llvm::StringRef path) {
    if (!added_.insert(path).second) return;
    const bool is_per_target = EndsWith(path, "-inl.h");
    const std::string scope =
        is_per_target ? "hlo2cpp::runtime::HWY_NAMESPACE" : "hlo2cpp::runtime";
    const llvm::StringRef text = EmbeddedFile(path);
    const auto [preamble, rest] = text.split("\nnamespace " + scope + " {\n");
    const size_t block_size = rest.rfind("}  // namespace " + scope + "\n");
    if (block_size == llvm::StringRef::npos) {
      llvm::report_fatal_error(path + " has no block in the namespace " + scope);
    }
    if (preamble.count("\n#define ") > 1)  // Its guard.
      llvm::report_fatal_error(path +
                               " defines a macro before its namespace, where it would be lost");

    Section& section = is_per_target ? per_target_ : plain_;
    AddIncludes(preamble, section);
    const llvm::StringRef comment = preamble.take_front(preamble.find("\n#"));
    section.code += ("// ==== " + path + " ====\n" + comment.rtrim() + "\n\n" +
                     rest.take_front(block_size).trim('\n') + "\n\n")
                        .str();
  }

  RuntimeBundle Finish() && {
    return {{llvm::join(plain_.includes, "\n"), std::move(plain_.code)},
            {llvm::join(per_target_.includes, "\n"), std::move(per_target_.code)}};
  }

 private:
  struct Section {
    std::set<std::string> includes;
    std::string code;
  };

  // The #include lines that directly follow an #if keep its condition.
  void AddIncludes(llvm::StringRef preamble, Section& section) {
    llvm::SmallVector<llvm::StringRef> lines;
    preamble.split(lines, '\n');
    llvm::StringRef condition;
    for (const llvm::StringRef line : lines) {
      if (!StartsWith(line, "#include ")) {
        condition = StartsWith(line, "#if") ? line : "";
        continue;
      }
      const llvm::StringRef quoted = line.split('"').second.split('"').first;
      if (StartsWith(quoted, "runtime/")) {
        Add(quoted);
      } else if (is_freestanding_ && StartsWith(quoted, "hwy/")) {
        continue;
      } else if (!condition.empty()) {
        section.includes.insert((condition + "\n" + line + "\n#endif").str());
      } else {
        section.includes.insert(line.split("//").first.rtrim().str());
      }
    }
  }

  bool is_freestanding_;
  llvm::StringSet<> added_;
  Section plain_;
  Section per_target_;
};

}  // namespace

RuntimeBundle BundleRuntime(const std::set<std::string>& headers, bool freestanding) {
  Bundler bundler(freestanding);
  for (const std::string& path : headers) bundler.Add(path);
  return std::move(bundler).Finish();
}

}  // namespace hlo2cpp
