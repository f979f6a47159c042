#include "compiler/driver/npy.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "compiler/hlo/diagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

namespace hlo2cpp {
namespace {

struct NpyArray {
  bool is_big_endian = false;
  char kind = 0;  // NumPy's letter: b, i, u, f, c, or V for raw bytes.
  int width = 0;
  bool is_column_major = false;
  Dims dims;
  llvm::StringRef data;
};

// What follows a key in the header, which is a Python dict.
llvm::StringRef ValueOf(llvm::StringRef header, llvm::StringRef key) {
  return header.split(key).second.ltrim("'\": ");
}

llvm::Expected<NpyArray> ParseHeader(llvm::StringRef bytes) {
  if (!bytes.consume_front("\x93NUMPY") || bytes.size() < 6) {
    return ErrorAt({}, "it is not a .npy file");
  }
  const bool is_version_1 = bytes[0] == 1;
  const size_t header_size = is_version_1 ? llvm::support::endian::read16le(bytes.data() + 2)
                                          : llvm::support::endian::read32le(bytes.data() + 2);
  bytes = bytes.drop_front(is_version_1 ? 4 : 6);
  const llvm::StringRef header = bytes.take_front(header_size);

  NpyArray array;
  array.data = bytes.substr(header_size);
  array.is_column_major = ValueOf(header, "fortran_order").startswith("True");
  llvm::StringRef type = ValueOf(header, "descr");
  array.is_big_endian = type.startswith(">");
  array.kind = type.size() > 1 ? type[1] : '\0';
  type = type.substr(2);
  if (type.consumeInteger(10, array.width) || array.width < 1 || array.width > 32) {
    return ErrorAt({}, "its elements are not plain numbers");
  }
  llvm::StringRef dims = ValueOf(header, "shape");
  if (!dims.consume_front("(")) return ErrorAt({}, "its header gives no shape");
  while (!dims.startswith(")")) {
    if (dims.consumeInteger(10, array.dims.emplace_back())) {
      return ErrorAt({}, "its header gives a malformed shape");
    }
    dims = dims.ltrim(", ");
  }
  return array;
}

// As HLO would write the type.
std::string TypeName(const NpyArray& array) {
  const std::string bits = std::to_string(8 * array.width);
  if (array.kind == 'b') return "pred";
  if (array.kind == 'i') return "s" + bits;
  if (array.kind == 'V') return "raw" + bits;
  return array.kind + bits;
}

bool HasType(const NpyArray& array, ElementType type) {
  if (array.width != ByteWidth(type)) return false;
  const bool numpy_lacks_it = type == ElementType::kBF16 ||
                              (IsInteger(type) && BitWidth(type) < 8) ||
                              (IsFloat(type) && BitWidth(type) == 8);
  if (numpy_lacks_it) return array.kind == 'V' || TypeName(array) == "f8";
  return TypeName(array) == Name(type);
}

void CopyFromColumnMajor(const NpyArray& array, Literal& literal) {
  const Dims strides = RowMajorStrides(array.dims);
  for (int64_t source = 0; source < literal.size(); ++source) {
    int64_t target = 0;
    int64_t rest = source;
    for (size_t dim = 0; dim < strides.size(); ++dim) {
      target += rest % array.dims[dim] * strides[dim];
      rest /= array.dims[dim];
    }
    std::memcpy(&literal.mutable_bytes()[target * array.width],
                array.data.data() + source * array.width, array.width);
  }
}

}  // namespace

llvm::Expected<Literal> ParseNpy(llvm::StringRef bytes, const Shape& shape) {
  llvm::Expected<NpyArray> array = ParseHeader(bytes);
  if (!array) return array.takeError();
  if (!HasType(*array, shape.type()) || array->dims != shape.dims()) {
    const auto sizes = llvm::map_range(array->dims, [](int64_t n) { return std::to_string(n); });
    return ErrorAt({}, "it holds " + TypeName(*array) + "[" + llvm::join(sizes, ",") + "], not " +
                           shape.ToString());
  }
  if (static_cast<int64_t>(array->data.size()) != shape.byte_count()) {
    return ErrorAt({}, "it has " + llvm::Twine(array->data.size()) + " bytes of data, not " +
                           llvm::Twine(shape.byte_count()));
  }

  Literal literal(shape);
  const llvm::MutableArrayRef<uint8_t> data = literal.mutable_bytes();
  if (array->is_column_major) {
    CopyFromColumnMajor(*array, literal);
  } else {
    std::copy(array->data.bytes_begin(), array->data.bytes_end(), data.begin());
  }
  if (array->is_big_endian) {
    const int width = ByteWidth(RealType(shape.type()));
    for (uint8_t* part = data.begin(); part != data.end(); part += width) {
      std::reverse(part, part + width);
    }
  }
  if (shape.type() == ElementType::kPred) {
    for (uint8_t& byte : data) byte = byte != 0 ? 1 : 0;
  } else if (BitWidth(shape.type()) < 8) {
    for (uint8_t& byte : data) byte &= (1 << BitWidth(shape.type())) - 1;
  }
  return literal;
}

}  // namespace hlo2cpp
