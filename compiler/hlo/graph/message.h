// Builds a diagnostic's text from parts, keeping it short and printable whatever the input holds.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_MESSAGE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_MESSAGE_H_

#include <cstdint>
#include <string>

#include "compiler/hlo/graph/shape.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::message {

// The user's own text, such as a name.
struct Quoted {
  llvm::StringRef text;
};

// "1 operand", "2 operands".
struct Counted {
  size_t count;
  llvm::StringRef noun;
};

void Append(std::string& out, const char* text);
void Append(std::string& out, llvm::StringRef text);
void Append(std::string& out, int64_t number);
void Append(std::string& out, Extent extent);
void Append(std::string& out, const Dims& dims);
void Append(std::string& out, const Extents& extents);
void Append(std::string& out, const Shape& shape);
void Append(std::string& out, Quoted quoted);
void Append(std::string& out, Counted counted);

template <typename... Parts>
std::string Compose(const Parts&... parts) {
  std::string out;
  (Append(out, parts), ...);
  return out;
}

}  // namespace hlo2cpp::message

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_MESSAGE_H_
