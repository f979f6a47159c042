#include "compiler/arrays/stored_array.h"

#include <algorithm>
#include <cstring>

#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

void CopyFromColumnMajor(const StoredArray& array, Literal& literal) {
  const int width = ByteWidth(literal.type());
  const Dims strides = RowMajorStrides(array.dims);
  for (int64_t source = 0; source < literal.size(); ++source) {
    int64_t target = 0;
    int64_t rest = source;
    for (size_t dim = 0; dim < strides.size(); ++dim) {
      target += rest % array.dims[dim] * strides[dim];
      rest /= array.dims[dim];
    }
    std::memcpy(&literal.mutable_bytes()[target * width], array.data.data() + source * width,
                width);
  }
}

}  // namespace

llvm::Expected<Literal> ToLiteral(const StoredArray& array, const Shape& shape) {
  if (array.type != Name(shape.type()) || array.dims != shape.dims().values()) {
    const auto sizes = llvm::map_range(array.dims, [](int64_t n) { return std::to_string(n); });
    return ErrorAt(
        {}, "it holds " + array.type + "[" + llvm::join(sizes, ",") + "], not " + shape.ToString());
  }
  if (static_cast<int64_t>(array.data.size()) != shape.byte_count().value()) {
    return ErrorAt({}, "it has " + llvm::Twine(array.data.size()) + " bytes of data, not " +
                           llvm::Twine(shape.byte_count().value()));
  }

  Literal literal(shape);
  const llvm::MutableArrayRef<uint8_t> data = literal.mutable_bytes();
  if (array.is_column_major) {
    CopyFromColumnMajor(array, literal);
  } else {
    std::copy(array.data.bytes_begin(), array.data.bytes_end(), data.begin());
  }
  if (array.is_big_endian) {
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
