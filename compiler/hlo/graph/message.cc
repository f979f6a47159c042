#include "compiler/hlo/graph/message.h"

#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::message {
namespace {

constexpr size_t kMaxPartLength = 120;

void AppendAbridged(std::string& out, llvm::StringRef text) {
  for (const char c : text.take_front(kMaxPartLength)) {
    out += llvm::isPrint(c) ? std::string(1, c) : "\\x" + llvm::toHex(llvm::StringRef(&c, 1));
  }
  if (text.size() > kMaxPartLength) out += "...";
}

}  // namespace

void Append(std::string& out, const char* text) { out += text; }
void Append(std::string& out, llvm::StringRef text) { out += text; }
void Append(std::string& out, int64_t number) { out += std::to_string(number); }
void Append(std::string& out, const Shape& shape) { AppendAbridged(out, shape.ToString()); }

void Append(std::string& out, const Dims& dims) {
  AppendAbridged(out, "{" + llvm::join(llvm::map_range(dims, llvm::itostr), ",") + "}");
}

void Append(std::string& out, Extent extent) { AppendAbridged(out, extent.ToString()); }

void Append(std::string& out, const Extents& extents) {
  const auto texts = llvm::map_range(extents, [](Extent extent) { return extent.ToString(); });
  AppendAbridged(out, "{" + llvm::join(texts, ",") + "}");
}

void Append(std::string& out, Quoted quoted) {
  out += '\'';
  AppendAbridged(out, quoted.text);
  out += '\'';
}

void Append(std::string& out, Counted counted) {
  out += std::to_string(counted.count) + " " + counted.noun.str() + (counted.count == 1 ? "" : "s");
}

}  // namespace hlo2cpp::message
