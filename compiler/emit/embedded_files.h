// The files of runtime/ and templates/, which the build puts into the binary.
#ifndef HLO2CPP_COMPILER_EMIT_EMBEDDED_FILES_H_
#define HLO2CPP_COMPILER_EMIT_EMBEDDED_FILES_H_

#include <string_view>
#include <vector>

namespace hlo2cpp {

// The paths are from the project's root: "runtime/workers.h".
std::vector<std::string_view> EmbeddedPaths();
// Aborts if there is no such file.
std::string_view EmbeddedFile(std::string_view path);

std::string_view Version();

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_EMBEDDED_FILES_H_
