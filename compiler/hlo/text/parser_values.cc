#include "compiler/hlo/text/parser_values.h"

#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/size_limits.h"
#include "compiler/hlo/text/unsupported.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::syntax {
namespace {

using message::Counted;
using message::Quoted;

ElementType ReadElementType(TokenStream& in) {
  const Token name = in.Expect(TokenKind::kWord, "a shape");
  if (const auto type = ElementTypeNamed(name.text)) return *type;
  if (auto reason = WhyTypeIsUnsupported(name.text)) {
    in.Refuse(name.location, std::move(*reason));
  } else {
    in.FailAt(name.location, "unknown element type ", Quoted{name.text});
  }
  return ElementType::kF32;
}

Extent ReadDimensionSize(TokenStream& in) {
  const Location location = in.location();
  if (in.current().Is('?') || in.current().Is('<')) {
    in.Refuse(location, WhyDynamicShapesAreUnsupported());
    if (in.Take().Is('?')) return 1;
    in.Expect('=');
  }
  const Extent size = in.ReadSize("a dimension's size");
  if (size.max() < 0) in.FailAt(location, "a dimension's size cannot be negative, found ", size);
  return size;
}

Layout ReadLayout(TokenStream& in, int64_t rank) {
  const Location location = in.Take().location;
  Layout layout;
  if (in.current().IsDigits()) {
    do {
      layout.minor_to_major.push_back(in.ReadInteger("a dimension number"));
    } while (in.TakeIf(','));
  }
  if (in.TakeIf(':')) {
    while (!in.AtEnd() && !in.current().Closes()) {
      layout.tiled |= in.current().Is("T");
      in.SkipGroup();
    }
  }
  in.Expect('}');

  Dims sorted = layout.minor_to_major;
  llvm::sort(sorted);
  if (sorted != AllDims(rank)) {
    in.FailAt(location, "layout ", layout.minor_to_major, " must list each of the shape's ",
              Counted{static_cast<size_t>(rank), "dimension"}, " once");
  }
  if (llvm::is_sorted(llvm::reverse(layout.minor_to_major))) layout.minor_to_major.clear();
  return layout;
}

Shape ReadNestedShape(TokenStream& in, int64_t depth) {
  const Location location = in.location();
  if (in.current().Is('(')) {
    if (depth == kMaxNesting) in.FailAt(location, "tuples nest more than ", kMaxNesting, " deep");
    std::vector<Shape> elements;
    in.ReadList('(', ')', [&] { elements.push_back(ReadNestedShape(in, depth + 1)); });
    return Shape::Tuple(std::move(elements));
  }
  const ElementType type = ReadElementType(in);
  Extents dims;
  in.ReadList('[', ']', [&] { dims.push_back(ReadDimensionSize(in)); });
  Shape shape(type, dims);
  if (shape.is_token() && !dims.empty()) in.FailAt(location, "a token has no dimensions");
  CheckArraySize(in, location, shape);
  if (AtLayout(in)) shape.set_layout(ReadLayout(in, shape.rank()));
  return in.failed() ? Shape(type) : shape;
}

uint64_t ReadIntegerBits(TokenStream& in, ElementType type) {
  if (type == ElementType::kPred) {
    if (in.TakeIf("true")) return 1;
    if (in.TakeIf("false")) return 0;
  }
  const Token token = in.Expect(TokenKind::kWord, "an element of the constant");
  Token digits = token;
  const bool negative = digits.text.consume_front("-");
  const int bits = BitWidth(type);
  uint64_t limit = negative ? 0 : llvm::maxUIntN(bits);
  if (IsSigned(type)) limit = static_cast<uint64_t>(llvm::maxIntN(bits)) + (negative ? 1 : 0);
  uint64_t magnitude = 0;
  if (digits.text.getAsInteger(10, magnitude) || magnitude > limit) {
    in.FailAt(token.location, Quoted{token.text},
              digits.IsDigits() ? " is out of range for " : " is not a value of type ", Name(type));
  }
  return (negative ? -magnitude : magnitude) & llvm::maxUIntN(bits);
}

// Replaces the mantissa of `nan` with the one in parentheses.
uint64_t ReadNanPayload(TokenStream& in, ElementType type, uint64_t nan) {
  const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(Info(type).mantissa_bits);
  const Token token = in.Expect(TokenKind::kWord, "a NaN's payload");
  uint64_t payload = 0;
  if (token.text.getAsInteger(0, payload) || payload > mask ||
      !std::isnan(DecodeFloat(type, (nan & ~mask) | payload))) {
    in.FailAt(token.location, Quoted{token.text}, " is not the payload of a NaN in ", Name(type));
  }
  in.Expect(')');
  return (nan & ~mask) | payload;
}

uint64_t ReadFloatBits(TokenStream& in, ElementType type) {
  const Token token = in.Expect(TokenKind::kWord, "an element of the constant");
  double value = 0;
  if (!llvm::to_float(token.text, value)) {
    in.FailAt(token.location, Quoted{token.text}, " is not a value of type ", Name(type));
  }
  const uint64_t bits = EncodeFloat(type, value);
  if (std::isnan(value)) return in.TakeIf('(') ? ReadNanPayload(in, type, bits) : bits;
  if (!std::isfinite(DecodeFloat(type, bits)) && !token.text.contains_insensitive("inf")) {
    in.FailAt(token.location, Quoted{token.text}, " is out of range for ", Name(type));
  }
  return bits;
}

class LiteralReader {
 public:
  LiteralReader(TokenStream& in, Literal& literal)
      : in_(in),
        shape_(literal.shape()),
        part_(RealType(literal.type())),
        part_width_(ByteWidth(part_)),
        out_(literal.mutable_bytes().data()) {}

  void ReadFromDimension(int64_t dim) {
    if (dim == shape_.rank()) return ReadElement();
    const Location location = in_.location();
    const int64_t size = shape_.dim(dim).value();
    int64_t count = 0;
    in_.ReadList('{', '}', [&] {
      if (count++ < size) return ReadFromDimension(dim + 1);
      in_.FailAt(in_.location(), "constant has too many elements: dimension ", dim, " of ", shape_,
                 " holds ", size);
    });
    if (count < size && shape_.element_count() != 0) {
      in_.FailAt(location, "constant has too few elements: dimension ", dim, " of ", shape_,
                 " holds ", size, ", found ", count);
    }
  }

 private:
  void ReadElement() {
    if (part_ == shape_.type()) return ReadPart();
    in_.Expect('(');
    ReadPart();
    in_.Expect(',');
    ReadPart();
    in_.Expect(')');
  }

  void ReadPart() {
    const uint64_t bits = IsFloat(part_) ? ReadFloatBits(in_, part_) : ReadIntegerBits(in_, part_);
    std::memcpy(out_, &bits, part_width_);
    out_ += part_width_;
  }

  TokenStream& in_;
  const Shape& shape_;
  ElementType part_;
  int part_width_;
  uint8_t* out_;
};

}  // namespace

bool AtShape(const TokenStream& in) {
  return in.current().Is('(') || (in.current().kind == TokenKind::kWord && in.next().Is('['));
}

// After a signature's result, a brace may open the computation's body instead.
bool AtLayout(const TokenStream& in) {
  return in.current().Is('{') && (in.next().IsDigits() || in.next().Is(':') || in.next().Is('}'));
}

Shape ReadShape(TokenStream& in) { return ReadNestedShape(in, 0); }

void CheckArraySize(TokenStream& in, Location location, const Shape& shape) {
  if (const auto excess = WhyArrayIsTooLarge(shape)) in.FailAt(location, *excess);
}

Literal ReadLiteral(TokenStream& in, const Shape& shape) {
  if (!shape.is_static()) {
    in.FailAt(in.location(), "a constant's sizes must be numbers, but it is ", shape);
  } else if (shape.element_count().value() >
             in.bytes_left()) {  // A shape alone must not make us allocate.
    in.FailAt(in.location(), "constant has too few elements: the text ends before the ",
              shape.element_count(), " of ", shape);
  }
  Literal literal(Shape(shape.type(), in.failed() ? Extents() : shape.dims()));
  LiteralReader(in, literal).ReadFromDimension(0);
  return literal;
}

}  // namespace hlo2cpp::syntax
