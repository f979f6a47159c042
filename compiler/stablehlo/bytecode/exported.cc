#include "compiler/stablehlo/bytecode/exported.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <utility>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/origins.h"
#include "compiler/stablehlo/tree/first_error.h"
#include "compiler/stablehlo/tree/types.h"

namespace hlo2cpp::stablehlo {
namespace {

// The slots of the tables' fields, from JAX's serialization.fbs.
enum ExportedField : uint8_t {
  kArgumentTree = 2,
  kArgumentTypes = 3,  // Since April 2026, kUniqueTypes and kArgumentTypeNumbers say the same.
  kPlatforms = 9,
  kBytecode = 13,
  kKeptArguments = 15,
  kUniqueTypes = 19,
  kArgumentTypeNumbers = 22,
};
enum TreeField : uint8_t { kTreeKind, kChildren, kKeys };
enum TypeField : uint8_t { kSizes = 1, kElementType };

constexpr uint8_t kLeafKind = 0;

// In the order of its DType. `float0`, the tangent of an integer, is lowered to booleans.
// clang-format off
constexpr llvm::StringLiteral kElementTypes[] = {
    /*0*/  "i1", "i8", "i16", "i32", "i64", "ui8", "ui16", "ui32", "ui64", "f16",
    /*10*/ "f32", "f64", "complex<f32>", "complex<f64>", "bf16", "i4", "ui4", "f8E4M3B11FNUZ",
           "f8E4M3FN", "f8E4M3FNUZ",
    /*20*/ "f8E5M2", "f8E5M2FNUZ", "i1", "f8E4M3", "f8E3M4", "f8E8M0FNU", "f4E2M1FN"};
// clang-format on
// The types after those are random keys, of so many 32-bit words.
constexpr int64_t kKeyWords[] = {2, 4, 4};

// Offsets into a FlatBuffer, each checked before it is followed. Offset 0 is an absent table.
class FlatBuffer {
 public:
  struct Vector {
    size_t start = 0;
    size_t size = 0;
  };

  explicit FlatBuffer(llvm::StringRef bytes) : bytes_(bytes) {}

  template <typename T>
  T Load(size_t at) {
    T value = 0;
    if (Holds(at, sizeof(T))) std::memcpy(&value, bytes_.data() + at, sizeof(T));
    return value;
  }

  size_t Follow(size_t at) { return at + Load<uint32_t>(at); }
  size_t Root() { return Follow(0); }

  size_t Field(size_t table, size_t slot) {
    if (table == 0) return 0;
    // The vtable has its own size in bytes, the table's, and then the offset of each field.
    const size_t vtable = table - Load<int32_t>(table), entry = 2 * (2 + slot);
    const size_t offset = entry < Load<uint16_t>(vtable) ? Load<uint16_t>(vtable + entry) : 0;
    return offset == 0 ? 0 : table + offset;
  }
  uint8_t ByteField(size_t table, size_t slot) {
    const size_t field = Field(table, slot);
    return field == 0 ? 0 : Load<uint8_t>(field);
  }
  size_t TableField(size_t table, size_t slot) {
    const size_t field = Field(table, slot);
    return field == 0 ? 0 : Follow(field);
  }
  Vector VectorField(size_t table, size_t slot, size_t width = sizeof(uint32_t)) {
    return VectorAt(TableField(table, slot), width);
  }

  // Of a vector of tables or strings.
  size_t Element(Vector vector, size_t i) {
    if (i >= vector.size) Fail(vector.start);
    return failed() ? 0 : Follow(vector.start + i * sizeof(uint32_t));
  }
  llvm::StringRef BytesAt(size_t at) {
    const Vector vector = VectorAt(at, 1);
    return bytes_.substr(vector.start, vector.size);
  }

  // Tables may be shared, so a walk could be far longer than the buffer.
  bool Step(size_t at) {
    if (++steps_ > bytes_.size() / sizeof(uint32_t)) Fail(at);
    return !failed();
  }
  void Fail(size_t at) {
    errors_.FailAt(AtByte(std::min(at, bytes_.size())),
                   "the jax.export file is cut short or damaged");
  }
  bool failed() const { return errors_.failed(); }
  llvm::Error TakeError() { return errors_.Take(); }

 private:
  bool Holds(size_t at, size_t size) {
    if (at > bytes_.size() || size > bytes_.size() - at) Fail(at);
    return !failed();
  }

  Vector VectorAt(size_t at, size_t width) {
    if (at == 0) return {};
    const Vector vector{at + sizeof(uint32_t), Load<uint32_t>(at)};
    return Holds(vector.start, vector.size * width) ? vector : Vector();
  }

  llvm::StringRef bytes_;
  FirstError errors_;
  size_t steps_ = 0;
};

Type ReadType(FlatBuffer& in, size_t table) {
  const FlatBuffer::Vector sizes = in.VectorField(table, kSizes);
  Dims dims;
  for (size_t i = 0; i < std::min<size_t>(sizes.size, kMaxRank + 1); ++i) {
    int64_t size = 0;
    const llvm::StringRef text = in.BytesAt(in.Element(sizes, i)).take_front(kMaxOriginLength);
    dims.push_back(text.getAsInteger(10, size) || size < 0 ? kDynamicSize : size);
  }
  const size_t code = in.ByteField(table, kElementType);
  if (code < std::size(kElementTypes)) {
    llvm::StringRef name = kElementTypes[code];
    const bool is_complex = name.consume_front("complex<") && name.consume_back(">");
    return TensorOf(is_complex ? ComplexOf(TypeNamed(name)) : TypeNamed(name), std::move(dims));
  }
  const size_t key = code - std::size(kElementTypes);
  if (key >= std::size(kKeyWords)) return TypeNamed("jax.export's dtype " + std::to_string(code));
  dims.push_back(kKeyWords[key]);
  return TensorOf(TypeNamed("ui32"), std::move(dims));
}

// Empty unless the node is a dictionary.
std::string KeyOf(FlatBuffer& in, size_t node, size_t child) {
  const FlatBuffer::Vector keys = in.VectorField(node, kKeys);
  if (child >= keys.size) return "";
  return in.BytesAt(in.Element(keys, child)).take_front(kMaxOriginLength).str();
}

void AddLeaves(FlatBuffer& in, size_t node, const ExportedArgument& prefix, int64_t depth,
               std::vector<ExportedArgument>& leaves) {
  if (node == 0 || depth > kMaxCallDepth) in.Fail(node);
  if (in.ByteField(node, kTreeKind) == kLeafKind) return leaves.push_back(prefix);
  const FlatBuffer::Vector children = in.VectorField(node, kChildren);
  for (size_t i = 0; i < children.size && in.Step(node); ++i) {
    const std::string key = KeyOf(in, node, i);
    ExportedArgument child = prefix;
    if (child.path.size() < kMaxOriginLength) {
      child.path += key.empty() ? "[" + std::to_string(i) + "]" : "['" + key + "']";
    }
    AddLeaves(in, in.Element(children, i), child, depth + 1, leaves);
  }
}

// The tree is a pair: the tuple of positional arguments, and the dictionary of keyword ones.
std::vector<ExportedArgument> ReadArguments(FlatBuffer& in, size_t root) {
  std::vector<ExportedArgument> leaves;
  const FlatBuffer::Vector pair = in.VectorField(in.TableField(root, kArgumentTree), kChildren);
  size_t owner = 0;
  for (const size_t half : {in.Element(pair, 0), in.Element(pair, 1)}) {
    const FlatBuffer::Vector arguments = in.VectorField(half, kChildren);
    for (size_t i = 0; i < arguments.size && in.Step(half); ++i) {
      AddLeaves(in, in.Element(arguments, i), {owner++, KeyOf(in, half, i), "", {}}, 0, leaves);
    }
  }

  const FlatBuffer::Vector numbers = in.VectorField(root, kArgumentTypeNumbers);
  const bool are_numbered = numbers.size == leaves.size();
  const FlatBuffer::Vector types =
      in.VectorField(root, are_numbered ? kUniqueTypes : kArgumentTypes);
  for (size_t i = 0; i < leaves.size(); ++i) {
    const size_t type = are_numbered ? in.Load<uint32_t>(numbers.start + i * sizeof(uint32_t)) : i;
    leaves[i].type = ReadType(in, in.Element(types, type));
  }

  const FlatBuffer::Vector kept = in.VectorField(root, kKeptArguments, sizeof(uint16_t));
  for (size_t i = 0; i < kept.size; ++i) {
    const size_t at = kept.start + i * sizeof(uint16_t), leaf = in.Load<uint16_t>(at);
    if (leaf >= leaves.size()) in.Fail(at);
    if (!in.failed()) leaves[leaf].is_kept = true;
  }
  return leaves;
}

}  // namespace

// A builder writes backwards, so the root table comes first. Its vtable may be anywhere, since the
// export of a derivative can share it.
bool IsExported(llvm::StringRef bytes) {
  constexpr size_t kLatestRoot = 1024;
  FlatBuffer in(bytes);
  const bool is_exported = in.Root() <= kLatestRoot && in.Field(in.Root(), kBytecode) != 0;
  llvm::consumeError(in.TakeError());
  return is_exported;
}

llvm::Expected<Exported> ReadExported(llvm::StringRef bytes) {
  FlatBuffer in(bytes);
  const size_t root = in.Root();
  Exported exported{in.BytesAt(in.TableField(root, kBytecode)), {}, ReadArguments(in, root)};
  const FlatBuffer::Vector platforms = in.VectorField(root, kPlatforms);
  for (size_t i = 0; i < platforms.size; ++i) {
    exported.platforms.push_back(
        in.BytesAt(in.Element(platforms, i)).take_front(kMaxOriginLength).str());
  }
  if (llvm::Error error = in.TakeError()) return error;
  return exported;
}

}  // namespace hlo2cpp::stablehlo
