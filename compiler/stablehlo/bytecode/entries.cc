#include "compiler/stablehlo/bytecode/entries.h"

#include <iterator>
#include <limits>
#include <string>
#include <utility>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/stablehlo/tree/types.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

using Kind = Attribute::Kind;

// The codes that start each encoding, from MLIR's BuiltinDialectBytecode.td.
enum class BuiltinAttribute : uint64_t {  // NOLINT(performance-enum-size): any code may be read.
  kArray = 0,
  kDictionary = 1,
  kString = 2,
  kTypedString = 3,
  kSymbol = 4,
  kType = 6,
  kUnit = 7,
  kInteger = 8,
  kFloat = 9,
  kCallSite = 10,
  kFilePosition = 11,
  kFused = 12,
  kFusedWithMetadata = 13,
  kName = 14,
  kElements = 18,
  kFileRange = 22,
};
enum class BuiltinType : uint64_t {  // NOLINT(performance-enum-size)
  kInteger = 0,
  kFunction = 2,
  kComplex = 9,
  kTensor = 13,
  kEncodedTensor = 14,
  kTuple = 15,
};
// By code, the types that have nothing more to them.
constexpr llvm::StringLiteral kBuiltinTypeNames[] = {"", "index", "", "bf16", "f16", "f32", "f64"};

// The same from StableHLO's VhloBytecode.cpp.
enum class VhloAttribute : uint64_t {  // NOLINT(performance-enum-size)
  kArray = 1,
  kBoolean = 2,
  kComparisonDirection = 3,
  kComparisonType = 4,
  kDictionary = 6,
  kFftType = 7,
  kFloat = 8,
  kInteger = 9,
  kRngAlgorithm = 12,
  kRngDistribution = 13,
  kString = 14,
  kTensor = 15,
  kTranspose = 16,
  kType = 17,
};
enum class VhloType : uint64_t {  // NOLINT(performance-enum-size)
  kComplex = 1,
  kFunction = 8,
  kTensor = 20,
  kEncodedTensor = 21,
  kTuple = 23,
  kUnrankedTensor = 25,
  kNone = 33,
};
// clang-format off
constexpr llvm::StringLiteral kVhloTypeNames[] = {
    /*0*/  "i1", "", "bf16", "f16", "f32", "f64", "f8E4M3FN", "f8E5M2", "", "index",
    /*10*/ "i4", "i8", "i16", "i32", "i64", "ui4", "ui8", "ui16", "ui32", "ui64",
    /*20*/ "", "", "!stablehlo.token", "", "!quant.uniform", "", "!shape.witness", "f8E4M3FNUZ",
           "f8E5M2FNUZ", "f8E4M3B11FNUZ",
    /*30*/ "!quant.uniform", "i2", "ui2", "", "tf32", "f8E4M3", "f8E3M4", "f4E2M1FN", "f6E2M3FN",
           "f6E3M2FN",
    /*40*/ "f8E8M0FNU", "memref"};
// clang-format on

}  // namespace

Entries::Entries(const Tables& tables, Tree& tree)
    : tables_(tables),
      tree_(tree),
      opaque_(tree.Add(Attribute{})),
      none_(tree.Add(TypeNamed("none"))),
      attributes_(tables.attributes.size()),
      types_(tables.types.size()) {}

// An entry that holds itself also ends here.
bool Entries::Enter(Cursor& in) {
  if (depth_ == kMaxNesting) {
    in.errors().FailAt(in.location(), "attributes or types nest more than ", kMaxNesting, " deep");
  }
  return !in.failed();
}

const Attribute* Entries::AttributeAt(Cursor& in, uint64_t index) {
  if (!in.CheckIndex(index, attributes_.size(), "attribute")) return opaque_;
  if (attributes_[index] != nullptr) return attributes_[index];
  const Entry& entry = tables_.attributes[index];
  if (entry.is_text || !Enter(in)) return opaque_;
  ++depth_;
  attributes_[index] = entry.dialect == "vhlo"      ? DecodeVhloAttribute(in.Over(entry.bytes))
                       : entry.dialect == "builtin" ? DecodeBuiltinAttribute(in.Over(entry.bytes))
                                                    : opaque_;
  --depth_;
  return attributes_[index];
}

const Type* Entries::TypeAt(Cursor& in, uint64_t index) {
  if (!in.CheckIndex(index, types_.size(), "type")) return none_;
  if (types_[index] != nullptr) return types_[index];
  const Entry& entry = tables_.types[index];
  if (!Enter(in)) return none_;
  ++depth_;
  Cursor encoding = in.Over(entry.bytes);
  types_[index] = entry.is_text                ? tree_.Add(TypeNamed(entry.bytes.split('\0').first))
                  : entry.dialect == "vhlo"    ? DecodeVhloType(encoding)
                  : entry.dialect == "builtin" ? DecodeBuiltinType(encoding)
                                               : UnknownType(entry.dialect, encoding.ReadVarint());
  --depth_;
  return types_[index];
}

std::vector<const Type*> Entries::ReadTypes(Cursor& in) {
  std::vector<const Type*> types(in.ReadCount());
  for (const Type*& type : types) type = ReadType(in);
  return types;
}

const Attribute* Entries::DecodeBuiltinAttribute(Cursor in) {
  switch (static_cast<BuiltinAttribute>(in.ReadVarint())) {
    case BuiltinAttribute::kArray:
      return ReadCollection(in, Kind::kList);
    case BuiltinAttribute::kDictionary:
      return ReadCollection(in, Kind::kDictionary);
    case BuiltinAttribute::kString:
    case BuiltinAttribute::kTypedString:
      return tree_.AddString(tables_.ReadString(in));
    case BuiltinAttribute::kSymbol:
    case BuiltinAttribute::kCallSite:  // The callee. Nothing needs the rest of the stack.
      return ReadAttribute(in);
    case BuiltinAttribute::kFused:
    case BuiltinAttribute::kFusedWithMetadata:
      return in.ReadCount() > 0 ? ReadAttribute(in) : opaque_;
    case BuiltinAttribute::kType:
      return tree_.Add(Attribute{Kind::kType, {}, ReadType(in)});
    case BuiltinAttribute::kUnit:
      return tree_.Add(Attribute{Kind::kUnit});
    case BuiltinAttribute::kInteger:
    case BuiltinAttribute::kFloat:
      return ReadNumber(in);
    case BuiltinAttribute::kFilePosition:
      return ReadFilePlace(in, /*is_range=*/false);
    case BuiltinAttribute::kFileRange:
      return ReadFilePlace(in, /*is_range=*/true);
    case BuiltinAttribute::kName: {
      const llvm::StringRef name = ReadAttribute(in)->text;
      return tree_.Add(Attribute{Kind::kNamedPlace, name, nullptr, 0, {{"", ReadAttribute(in)}}});
    }
    case BuiltinAttribute::kElements:
      return ReadElements(in);
  }
  return opaque_;
}

const Attribute* Entries::DecodeVhloAttribute(Cursor in) {
  switch (static_cast<VhloAttribute>(in.ReadVarint())) {
    case VhloAttribute::kArray:
      return ReadCollection(in, Kind::kList);
    case VhloAttribute::kDictionary:
      return ReadCollection(in, Kind::kDictionary);
    case VhloAttribute::kBoolean:
      return tree_.AddNumber(ElementType::kPred, in.ReadVarint());
    case VhloAttribute::kFloat:
    case VhloAttribute::kInteger:
      return ReadNumber(in);
    case VhloAttribute::kString:
      return tree_.AddString(tables_.ReadString(in));
    case VhloAttribute::kTensor:
      return ReadElements(in);
    case VhloAttribute::kType:
      return tree_.Add(Attribute{Kind::kType, {}, ReadType(in)});
    case VhloAttribute::kComparisonDirection:
      return ReadEnumerator(in, "EQ NE GE GT LE LT");
    case VhloAttribute::kComparisonType:
      return ReadEnumerator(in, "NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED");
    case VhloAttribute::kFftType:
      return ReadEnumerator(in, "FFT IFFT RFFT IRFFT");
    case VhloAttribute::kRngAlgorithm:
      return ReadEnumerator(in, "DEFAULT THREE_FRY PHILOX");
    case VhloAttribute::kRngDistribution:
      return ReadEnumerator(in, "INVALID UNIFORM NORMAL");
    case VhloAttribute::kTranspose:
      return ReadEnumerator(in, "TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT");
  }
  return opaque_;
}

const Type* Entries::DecodeBuiltinType(Cursor in) {
  const uint64_t code = in.ReadVarint();
  switch (static_cast<BuiltinType>(code)) {
    case BuiltinType::kInteger: {
      constexpr uint64_t kUnsigned = 2;
      const uint64_t width_and_sign = in.ReadVarint();
      const char* prefix = width_and_sign % 4 == kUnsigned ? "ui" : "i";
      return tree_.Add(TypeNamed(prefix + std::to_string(width_and_sign / 4)));
    }
    case BuiltinType::kFunction:
      return ReadFunction(in);
    case BuiltinType::kComplex:
      return tree_.Add(ComplexOf(*ReadType(in)));
    case BuiltinType::kTensor:
      return ReadTensor(in, /*has_encoding=*/false);
    case BuiltinType::kEncodedTensor:
      return ReadTensor(in, /*has_encoding=*/true);
    case BuiltinType::kTuple:
      return ReadTuple(in);
  }
  if (code >= std::size(kBuiltinTypeNames)) return UnknownType("builtin", code);
  return tree_.Add(TypeNamed(kBuiltinTypeNames[code]));
}

const Type* Entries::DecodeVhloType(Cursor in) {
  const uint64_t code = in.ReadVarint();
  switch (static_cast<VhloType>(code)) {
    case VhloType::kComplex:
      return tree_.Add(ComplexOf(*ReadType(in)));
    case VhloType::kFunction:
      return ReadFunction(in);
    case VhloType::kTensor:
      return ReadTensor(in, /*has_encoding=*/false);
    case VhloType::kEncodedTensor:
      return ReadTensor(in, /*has_encoding=*/true);
    case VhloType::kTuple:
      return ReadTuple(in);
    case VhloType::kUnrankedTensor:
      return tree_.Add(UnrankedTensor());
    case VhloType::kNone:
      return none_;
  }
  if (code >= std::size(kVhloTypeNames)) return UnknownType("vhlo", code);
  return tree_.Add(TypeNamed(kVhloTypeNames[code]));
}

const Attribute* Entries::ReadCollection(Cursor& in, Kind kind) {
  Attribute collection{kind};
  collection.entries.resize(in.ReadCount());
  for (NamedAttribute& entry : collection.entries) {
    if (kind == Kind::kDictionary) entry.name = ReadAttribute(in)->text;
    entry.value = ReadAttribute(in);
  }
  return tree_.Add(std::move(collection));
}

const Attribute* Entries::ReadNumber(Cursor& in) {
  const Type* type = ReadType(in);
  if (!IsNumber(*type)) return opaque_;
  const uint64_t bits = BitWidth(type->element) <= 8 ? in.ReadByte() : in.ReadSignedVarint();
  return tree_.Add(Attribute{Kind::kNumber, {}, type, bits});
}

const Attribute* Entries::ReadElements(Cursor& in) {
  const Type* type = ReadType(in);
  return tree_.Add(Attribute{Kind::kElements, in.ReadBlob(), type});
}

const Attribute* Entries::ReadEnumerator(Cursor& in, llvm::StringRef names) {
  llvm::SmallVector<llvm::StringRef> each;
  names.split(each, ' ');
  const uint64_t value = in.ReadVarint();
  return tree_.AddString(value < each.size() ? each[value] : tree_.Save(std::to_string(value)));
}

// A range counts the numbers that follow, of which the first is the line.
const Attribute* Entries::ReadFilePlace(Cursor& in, bool is_range) {
  const llvm::StringRef file = ReadAttribute(in)->text;
  const uint64_t line = !is_range || in.ReadCount() > 0 ? in.ReadVarint() : 0;
  return tree_.Add(Attribute{Kind::kFilePlace, file, nullptr, line});
}

const Type* Entries::ReadTensor(Cursor& in, bool has_encoding) {
  if (has_encoding) in.ReadVarint();
  Dims dims(in.ReadCount());
  for (int64_t& size : dims) {
    size = in.ReadSignedVarint();
    if (size == std::numeric_limits<int64_t>::min()) {
      size = kDynamicSize;
    } else if (size < 0) {
      in.Fail("a dimension's size is ", size);
      return none_;
    }
  }
  const Type* element = ReadType(in);
  return tree_.Add(has_encoding ? EncodedTensorOf(dims) : TensorOf(*element, std::move(dims)));
}

const Type* Entries::ReadFunction(Cursor& in) {
  Type function{Type::Kind::kFunction};
  function.members = ReadTypes(in);
  function.results = ReadTypes(in);
  return tree_.Add(std::move(function));
}

const Type* Entries::ReadTuple(Cursor& in) {
  Type tuple{Type::Kind::kTuple};
  tuple.members = ReadTypes(in);
  return tree_.Add(std::move(tuple));
}

const Type* Entries::UnknownType(llvm::StringRef dialect, uint64_t code) {
  Type type{Type::Kind::kUnsupported};
  type.refusal =
      message::Compose("type ", std::to_string(code), " of dialect ", message::Quoted{dialect},
                       ", which ", message::Quoted{tables_.producer}, " wrote, is not supported");
  return tree_.Add(std::move(type));
}

}  // namespace hlo2cpp::stablehlo
