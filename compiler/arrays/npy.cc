#include "compiler/arrays/npy.h"

#include <optional>
#include <string>

#include "compiler/arrays/stored_array.h"
#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

// What follows a key in the header, which is a Python dict.
llvm::StringRef ValueOf(llvm::StringRef header, llvm::StringRef key) {
  return header.split(key).second.ltrim("'\": ");
}

bool NumpyLacks(ElementType type) {
  return type == ElementType::kBF16 || (IsInteger(type) && BitWidth(type) < 8) ||
         (IsFloat(type) && BitWidth(type) == 8);
}

// Whether each byte could be an element of `type`. A narrow integer's other bits are zero, or in
// older versions of ml_dtypes copies of its sign.
bool CouldHold(llvm::StringRef data, ElementType type) {
  if (BitWidth(type) >= 8) return true;
  const int values = 1 << BitWidth(type);
  return llvm::all_of(data.bytes(), [&](int byte) {
    return byte < values || (IsSigned(type) && byte >= 256 - values / 2);
  });
}

// `kind` is NumPy's letter: b, i, u, f, c, or V for raw bytes. Of the types of ml_dtypes, it saves
// float8_e5m2 as f1, and each of the others as raw bytes.
std::string TypeName(char kind, int width, llvm::StringRef data, ElementType wanted) {
  const std::string bits = std::to_string(8 * width);
  if (kind == 'V') {
    const bool is_wanted = NumpyLacks(wanted) && wanted != ElementType::kF8E5M2 &&
                           width == ByteWidth(wanted) && CouldHold(data, wanted);
    return is_wanted ? Name(wanted).str() : "raw" + bits;
  }
  if (kind == 'f' && width == 1) return Name(ElementType::kF8E5M2).str();
  if (kind == 'b' && width == 1) return "pred";
  return (kind == 'i' ? 's' : kind) + bits;
}

// As a Python expression. Several types take one raw byte, so each is a record whose field names
// it.
std::string NumpyType(ElementType type) {
  if (NumpyLacks(type) && ByteWidth(type) == 1) return "[('" + Name(type).str() + "', '|V1')]";
  const char* kind = "'<f";
  if (IsInteger(type)) kind = IsSigned(type) ? "'<i" : "'<u";
  if (IsComplex(type)) kind = "'<c";
  if (type == ElementType::kPred) kind = "'|b";
  if (NumpyLacks(type)) kind = "'|V";
  return kind + std::to_string(ByteWidth(type)) + "'";
}

// Sets the type and the order of bytes of an array that has its data.
llvm::Error ReadType(llvm::StringRef description, ElementType wanted, StoredArray& array) {
  const std::optional<ElementType> field =
      ElementTypeNamed(description.substr(3).split('\'').first);
  if (field && StartsWith(description, NumpyType(*field))) {
    array.type = Name(*field).str();
    return llvm::Error::success();
  }
  llvm::StringRef digits = description.substr(2);
  int width = 0;
  if (digits.consumeInteger(10, width) || width < 1 || width > 32 ||
      !llvm::StringRef("biufcV").contains(description[1])) {
    return ErrorAt({}, "its elements are not plain numbers");
  }
  array.is_big_endian = description[0] == '>';
  array.type = TypeName(description[1], width, array.data, wanted);
  return llvm::Error::success();
}

// Leaves the data in `bytes`.
llvm::Expected<llvm::StringRef> ConsumeHeader(llvm::StringRef& bytes) {
  if (!bytes.consume_front("\x93NUMPY") || bytes.size() < 6) {
    return ErrorAt({}, "it is not a .npy file");
  }
  const bool is_version_1 = bytes[0] == 1;
  const size_t header_size = is_version_1 ? llvm::support::endian::read16le(bytes.data() + 2)
                                          : llvm::support::endian::read32le(bytes.data() + 2);
  bytes = bytes.drop_front(is_version_1 ? 4 : 6);
  if (header_size > bytes.size()) return ErrorAt({}, "its header is cut short");
  const llvm::StringRef header = bytes.take_front(header_size);

  bytes = bytes.drop_front(header_size);
  return header;
}

llvm::Expected<Dims> ReadDims(llvm::StringRef header) {
  Dims sizes;

  llvm::StringRef dims = ValueOf(header, "shape");
  if (!dims.consume_front("(")) return ErrorAt({}, "its header gives no shape");
  while (!dims.consume_front(")")) {
    if (dims.consumeInteger(10, sizes.emplace_back())) {
      return ErrorAt({}, "its header gives a malformed shape");
    }
    dims = dims.ltrim(", ");
  }
  return sizes;
}

}  // namespace

llvm::Expected<Dims> ParseNpyDims(llvm::StringRef bytes) {
  llvm::Expected<llvm::StringRef> header = ConsumeHeader(bytes);
  if (!header) return header.takeError();
  return ReadDims(*header);
}

llvm::Expected<Literal> ParseNpy(llvm::StringRef bytes, const Shape& shape) {
  llvm::Expected<llvm::StringRef> header = ConsumeHeader(bytes);
  if (!header) return header.takeError();
  StoredArray array;
  array.data = bytes;
  array.is_column_major = ValueOf(*header, "fortran_order").take_front(4) == "True";
  if (llvm::Error error = ReadType(ValueOf(*header, "descr"), shape.type(), array)) return error;
  if (llvm::Error error = ReadDims(*header).moveInto(array.dims)) return error;
  return ToLiteral(array, shape);
}

std::string ToNpy(const Literal& array) {
  constexpr size_t kPreambleBytes = 10, kDataAlignment = 64;
  std::string header =
      "{'descr': " + NumpyType(array.type()) + ", 'fortran_order': False, 'shape': (";
  for (const int64_t size : array.dims()) header += std::to_string(size) + ", ";
  header += "), }";
  header.resize(llvm::alignTo(kPreambleBytes + header.size() + 1, kDataAlignment) - kPreambleBytes,
                ' ');
  header.back() = '\n';
  std::string bytes = "\x93NUMPY\1";
  bytes.resize(kPreambleBytes);
  llvm::support::endian::write16le(&bytes[kPreambleBytes - 2], header.size());
  return bytes.append(header).append(array.bytes().begin(), array.bytes().end());
}

}  // namespace hlo2cpp
