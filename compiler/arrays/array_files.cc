#include "compiler/arrays/array_files.h"

#include <map>
#include <set>
#include <string_view>

#include "compiler/arrays/npy.h"
#include "compiler/arrays/stored_array.h"
#include "compiler/arrays/zip.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "runtime/checkpoint/exact_conversion.h"
#include "runtime/checkpoint/safetensors.h"

namespace hlo2cpp {
namespace {

// More than the header of any array that a module can take.
constexpr uint64_t kMaxNpyHeaderBytes = 1 << 16;

llvm::Expected<Literal> ReadNpzMember(const ZipMember& member, const Shape& shape) {
  // Of a member that is too large, the start is enough to say so.
  llvm::Expected<std::string> bytes =
      member.extract(kMaxNpyHeaderBytes + shape.byte_count().value());
  if (!bytes) return bytes.takeError();
  llvm::Expected<Literal> value = ParseNpy(*bytes, shape);
  if (value && bytes->size() != member.size) return ErrorAt({}, "it has too many bytes of data");
  return value;
}

llvm::Expected<Dims> ReadNpzMemberDims(const ZipMember& member) {
  llvm::Expected<std::string> start = member.extract(kMaxNpyHeaderBytes);
  if (!start) return start.takeError();
  return ParseNpyDims(*start);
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
    arrays.push_back({name.str(), [=](const Shape& shape) { return ReadNpzMember(member, shape); },
                      [=] { return ReadNpzMemberDims(member); }});
  }
  return arrays;
}

runtime::SafetensorsHeader HeaderOf(llvm::StringRef bytes) {
  return {{bytes.data(), bytes.size()}, bytes.size()};
}

llvm::Expected<Literal> ReadTensor(const StoredArray& array, const Shape& shape) {
  const std::string type = Name(shape.type()).str();
  const auto conversion = runtime::ExactConversion::Between(array.type, type);
  const auto count = static_cast<size_t>(shape.element_count().value());
  if (!conversion || array.dims != shape.dims().values() ||
      array.data.size() != count * conversion->from_bytes()) {
    return ToLiteral(array, shape);
  }
  Literal literal(shape);
  if (conversion->Convert(array.data.data(), count,
                          reinterpret_cast<char*>(literal.mutable_bytes().data()))) {
    return literal;
  }
  return ErrorAt({}, "it holds " + array.type + ", and has a value that does not fit " + type);
}

llvm::Expected<std::vector<NamedArray>> ListSafetensors(llvm::StringRef bytes) {
  std::vector<NamedArray> arrays;
  const char* fault = HeaderOf(bytes).ForEachTensor([&](const runtime::Tensor& tensor) {
    const StoredArray array = {std::string(tensor.type),
                               {tensor.dims, tensor.dims + tensor.rank},
                               bytes.substr(tensor.offset, tensor.bytes)};
    arrays.push_back({std::string(tensor.name),
                      [=](const Shape& shape) { return ReadTensor(array, shape); },
                      [=] { return array.dims; }});
  });
  if (fault != nullptr) return ErrorAt({}, fault);
  return arrays;
}

}  // namespace

llvm::Expected<std::vector<NamedArray>> ListArrays(llvm::StringRef bytes) {
  if (StartsLikeZip(bytes)) return ListNpz(bytes);
  if (bytes.substr(runtime::SafetensorsHeader::kSizeBytes).ltrim().take_front() == "{")
    return ListSafetensors(bytes);
  return ErrorAt({}, "it is neither a .npz nor a .safetensors file");
}

std::vector<NamedArray> ListTiedArrays(llvm::StringRef bytes, llvm::ArrayRef<NamedArray> arrays) {
  if (StartsLikeZip(bytes)) return {};
  std::map<std::string_view, const NamedArray*> stored;
  for (const NamedArray& array : arrays) stored[array.name] = &array;
  std::vector<NamedArray> tied;
  HeaderOf(bytes).ForEachNote([&](std::string_view name, std::string_view twin) {
    if (stored.count(twin) != 0 && stored.count(name) == 0)
      tied.push_back({std::string(name), stored[twin]->read, stored[twin]->dims});
  });
  return tied;
}

llvm::Expected<std::vector<std::string>> ListShards(llvm::StringRef bytes) {
  const std::string_view text(bytes.data(), bytes.size());
  if (!runtime::StartsLikeIndex(text)) return std::vector<std::string>();
  std::set<std::string_view> names;
  if (const char* fault =
          runtime::ForEachShard(text, [&](std::string_view name) { names.insert(name); })) {
    return ErrorAt({}, fault);
  }
  return std::vector<std::string>(names.begin(), names.end());
}

}  // namespace hlo2cpp
