#include "compiler/arrays/array_files.h"

#include "compiler/arrays/npy.h"
#include "compiler/arrays/stored_array.h"
#include "compiler/arrays/zip.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"
#include "runtime/safetensors.h"

namespace hlo2cpp {
namespace {

// More than the header of any array that a module can take.
constexpr uint64_t kMaxNpyHeaderBytes = 1 << 16;
constexpr size_t kSafetensorsSizeBytes = 8;  // They give the size of the header, which follows.

llvm::Expected<Literal> ReadNpzMember(const ZipMember& member, const Shape& shape) {
  // Of a member that is too large, the start is enough to say so.
  llvm::Expected<std::string> bytes = member.extract(kMaxNpyHeaderBytes + shape.byte_count());
  if (!bytes) return bytes.takeError();
  llvm::Expected<Literal> value = ParseNpy(*bytes, shape);
  if (value && bytes->size() != member.size) return ErrorAt({}, "it has too many bytes of data");
  return value;
}

llvm::Expected<std::vector<NamedArray>> ListNpz(llvm::StringRef bytes) {
  llvm::Expected<std::vector<ZipMember>> members = ListZipMembers(bytes);
  if (!members) return members.takeError();
  std::vector<NamedArray> arrays;
  for (const ZipMember& member : *members) {
    llvm::StringRef name = member.name;
    if (!name.consume_back(".npy")) {
      return ErrorAt({}, "it is not a .npz file, since it holds '" + name + "'");
    }
    arrays.push_back(
        {name.str(), [=](const Shape& shape) { return ReadNpzMember(member, shape); }});
  }
  return arrays;
}

llvm::Expected<std::vector<NamedArray>> ListSafetensors(llvm::StringRef bytes) {
  std::vector<NamedArray> arrays;
  runtime::SafetensorsReader reader({bytes.data(), bytes.size()});
  for (runtime::Tensor tensor; reader.Next(tensor);) {
    const StoredArray array = {std::string(tensor.type),
                               {tensor.dims, tensor.dims + tensor.rank},
                               {tensor.data.data(), tensor.data.size()}};
    arrays.push_back(
        {std::string(tensor.name), [=](const Shape& shape) { return ToLiteral(array, shape); }});
  }
  if (reader.error() != nullptr) return ErrorAt({}, reader.error());
  return arrays;
}

}  // namespace

llvm::Expected<std::vector<NamedArray>> ListArrays(llvm::StringRef bytes) {
  if (StartsLikeZip(bytes)) return ListNpz(bytes);
  if (bytes.substr(kSafetensorsSizeBytes).ltrim().take_front() == "{")
    return ListSafetensors(bytes);
  return ErrorAt({}, "it is neither a .npz nor a .safetensors file");
}

std::vector<NamedArray> ListTiedArrays(llvm::StringRef bytes, llvm::ArrayRef<NamedArray> arrays) {
  if (StartsLikeZip(bytes)) return {};
  const auto header = llvm::expectedToOptional(llvm::json::parse(
      bytes.substr(kSafetensorsSizeBytes, llvm::support::endian::read64le(bytes.data()))));
  const llvm::json::Object* metadata =
      header ? header->getAsObject()->getObject("__metadata__") : nullptr;
  if (metadata == nullptr) return {};
  llvm::StringMap<const NamedArray*> stored;
  for (const NamedArray& array : arrays) stored[array.name] = &array;
  std::vector<NamedArray> tied;
  for (const auto& [name, value] : *metadata) {
    const auto twin = value.getAsString();
    if (twin && stored.count(*twin) != 0 && stored.count(name) == 0) {
      tied.push_back({name.str(), stored[*twin]->read});
    }
  }
  llvm::sort(tied, [](const NamedArray& a, const NamedArray& b) { return a.name < b.name; });
  return tied;
}

}  // namespace hlo2cpp
