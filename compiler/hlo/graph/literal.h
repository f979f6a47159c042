// An array's values, laid out as in the generated code's buffers: dense and row-major, with pred
// and the types under 8 bits in the low bits of a byte each, the other bits zero.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_LITERAL_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_LITERAL_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp {

// The value of a real float's bits. Exact.
double DecodeFloat(ElementType type, uint64_t bits);
// The bits of the nearest value of a real float type, ties to even.
uint64_t EncodeFloat(ElementType type, double value);

class Literal {
 public:
  // All zeros. Its shape is static.
  explicit Literal(Shape shape) : shape_(std::move(shape)), bytes_(shape_.byte_count().value()) {}
  // A scalar of any type. An integer type must hold `value`.
  static Literal Scalar(ElementType type, double value);
  static Literal ScalarFromBits(ElementType type, uint64_t bits);

  const Shape& shape() const { return shape_; }
  ElementType type() const { return shape_.type(); }
  int64_t size() const { return shape_.element_count().value(); }
  Dims dims() const { return shape_.dims().values(); }
  llvm::ArrayRef<uint8_t> bytes() const { return bytes_; }
  llvm::MutableArrayRef<uint8_t> mutable_bytes() { return bytes_; }

  // Elements go by their row-major position. Bits are for every type but c128.
  uint64_t GetBits(int64_t i) const;
  void SetBits(int64_t i, uint64_t bits);  // Keeps the type's width of `bits`.
  // Of integers and pred: sign-extended for signed types. A large u64 wraps.
  int64_t GetInteger(int64_t i) const;
  // Of real floats.
  double GetFloat(int64_t i) const { return DecodeFloat(type(), GetBits(i)); }
  void SetFloat(int64_t i, double value) { SetBits(i, EncodeFloat(type(), value)); }
  std::complex<double> GetComplex(int64_t i) const;
  void SetComplex(int64_t i, std::complex<double> value);
  void CopyElement(int64_t i, const Literal& source, int64_t source_i);

  // Whether there is an element, and all have its bits.
  bool IsSplat() const;

  // Compares bits.
  bool operator==(const Literal& other) const {
    return shape_ == other.shape_ && bytes_ == other.bytes_;
  }

 private:
  Shape shape_;
  std::vector<uint8_t> bytes_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_LITERAL_H_
