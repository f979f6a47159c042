// ZIP archives in memory, by libzip.
#ifndef HLO2CPP_COMPILER_ARRAYS_ZIP_H_
#define HLO2CPP_COMPILER_ARRAYS_ZIP_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct ZipMember {
  std::string name;
  uint64_t size;  // As the archive claims.
  // The contents, or just their first `limit` bytes, which no checksum vouches for. It needs the
  // archive's bytes to be there still.
  std::function<llvm::Expected<std::string>(uint64_t limit)> extract;
};

bool StartsLikeZip(llvm::StringRef bytes);

llvm::Expected<std::vector<ZipMember>> ListZipMembers(llvm::StringRef archive);

struct ZipInput {
  std::string name;
  std::string contents;
};

// Their names must differ. Stores the members uncompressed and with no time, under a comment that
// marks the archive as ours.
std::string MakeZip(llvm::ArrayRef<ZipInput> members);
bool IsFromMakeZip(llvm::StringRef archive);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ARRAYS_ZIP_H_
