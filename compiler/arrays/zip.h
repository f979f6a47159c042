// ZIP archives, as NumPy writes them: stored or deflated, with or without ZIP64.
#ifndef HLO2CPP_COMPILER_ARRAYS_ZIP_H_
#define HLO2CPP_COMPILER_ARRAYS_ZIP_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// It refers to the archive's bytes.
struct ZipMember {
  llvm::StringRef name;
  llvm::StringRef stored_bytes;
  bool is_deflated = false;
  uint64_t size = 0;  // As the archive claims.
  uint32_t crc = 0;
};

bool StartsLikeZip(llvm::StringRef bytes);

llvm::Expected<std::vector<ZipMember>> ListZipMembers(llvm::StringRef archive);

// The member's contents, or just their first `limit` bytes, which no checksum vouches for.
llvm::Expected<std::string> Extract(const ZipMember& member, uint64_t limit);

// Stores its members uncompressed, with no time, and always as ZIP64.
class ZipWriter {
 public:
  void Add(llvm::StringRef name, llvm::StringRef contents);
  std::string Finish() &&;

 private:
  std::string archive_;
  std::string directory_;
  uint64_t count_ = 0;
};

// Whether an archive ends as only a ZipWriter's do. NumPy's last record has real counts.
bool IsFromZipWriter(llvm::StringRef archive);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ARRAYS_ZIP_H_
