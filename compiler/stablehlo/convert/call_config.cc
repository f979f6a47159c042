#include "compiler/stablehlo/convert/call_config.h"

#include <cmath>
#include <memory>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/stablehlo/tree/types.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp::stablehlo {
namespace {

using Kind = Attribute::Kind;

// Follows MLIR's printer, so that a function gets the same text from either form of a module.
class ConfigPrinter {
 public:
  ConfigPrinter(Op& op, std::string& text) : op_(op), out_(text) {}

  void Print(const Attribute& attribute, int64_t depth, bool is_in_list = false) {
    if (!op_.Require(depth <= kMaxNesting, "has settings that nest more than ", kMaxNesting,
                     " deep") ||
        !Spend(sizeof(Attribute) + attribute.text.size())) {
      return;
    }
    switch (attribute.kind) {
      case Kind::kDictionary:
        return PrintDictionary(attribute, depth);
      case Kind::kList:
        out_ << '[';
        llvm::interleaveComma(attribute.entries, out_, [&](const NamedAttribute& entry) {
          Print(*entry.value, depth + 1, /*is_in_list=*/true);
        });
        out_ << ']';
        return;
      case Kind::kString:
        return PrintString(attribute.text);
      case Kind::kNumber:
        return PrintNumber(attribute, is_in_list);
      case Kind::kElements:
        return PrintTensor(attribute);
      case Kind::kUnit:
        out_ << "unit";
        return;
      default:
        op_.Require(false, "has a setting that is no number, string, tensor, list or dictionary");
    }
  }

 private:
  bool Spend(size_t bytes) { return op_.converter().Spend(bytes, op_.operation().location); }

  void PrintDictionary(const Attribute& dictionary, int64_t depth) {
    out_ << '{';
    llvm::interleaveComma(dictionary.entries, out_, [&](const NamedAttribute& entry) {
      if (!Spend(entry.name.size())) return;
      if (llvm::all_of(entry.name,
                       [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; })) {
        out_ << entry.name;
      } else {
        PrintString(entry.name);
      }
      if (entry.value->Is(Kind::kUnit)) return;
      out_ << " = ";
      Print(*entry.value, depth + 1);
    });
    out_ << '}';
  }

  void PrintString(llvm::StringRef text) {
    llvm::printEscapedString(text, out_ << '"');
    out_ << '"';
  }

  void PrintNumber(const Attribute& number, bool is_in_list) {
    const ElementType type = number.type->element;
    PrintElement(Literal::ScalarFromBits(type, number.bits), 0);
    const bool is_default = type == ElementType::kS64 || type == ElementType::kF64;
    if (type != ElementType::kPred && !(is_in_list && is_default)) out_ << " : " << Spelling(type);
  }

  void PrintTensor(const Attribute& tensor) {
    const std::shared_ptr<const Literal> values = op_.converter().LiteralOf(tensor);
    if (!op_.Require(values != nullptr && !IsComplex(values->type()),
                     "has a setting that is no valid tensor of real numbers")) {
      return;
    }
    if (tensor.bits == kWrittenAsArray) {
      out_ << "array<" << Spelling(values->type());
      for (int64_t i = 0; i < values->size(); ++i) {
        out_ << (i == 0 ? ": " : ", ");
        PrintElement(*values, i);
      }
      out_ << '>';
      return;
    }
    out_ << "dense<";
    if (values->IsSplat()) {
      PrintElement(*values, 0);
    } else if (values->size() > 0) {
      PrintRows(*values, 0, 0);
    }
    out_ << "> : " << TensorSpelling(*tensor.type);
  }

  // `position` is the row-major position within the dimensions before `dim`.
  void PrintRows(const Literal& values, int64_t dim, int64_t position) {
    if (dim == values.shape().rank()) return PrintElement(values, position);
    const int64_t size = values.dims()[dim];
    out_ << '[';
    for (int64_t i = 0; i < size && Spend(sizeof(double)); ++i) {
      if (i > 0) out_ << ", ";
      PrintRows(values, dim + 1, position * size + i);
    }
    out_ << ']';
  }

  void PrintElement(const Literal& values, int64_t i) {
    if (IsFloat(values.type())) return PrintFloat(values.type(), values.GetBits(i));
    if (values.type() == ElementType::kPred) {
      out_ << (values.GetBits(i) != 0 ? "true" : "false");
    } else if (IsSigned(values.type())) {
      out_ << values.GetInteger(i);
    } else {
      out_ << values.GetBits(i);
    }
  }

  // With six digits if those are enough, or else with all, or else as its bits.
  void PrintFloat(ElementType type, uint64_t bits) {
    const double value = DecodeFloat(type, bits);
    const llvm::APFloat exact =
        type == ElementType::kF64 ? llvm::APFloat(value) : llvm::APFloat(static_cast<float>(value));
    llvm::SmallString<32> brief, full;
    exact.toString(brief, /*FormatPrecision=*/6, /*FormatMaxPadding=*/0, /*TruncateZero=*/false);
    exact.toString(full);
    double read = 0;
    if (std::isfinite(value) && llvm::to_float(brief, read) && EncodeFloat(type, read) == bits) {
      out_ << brief;
    } else if (full.str().contains('.')) {
      out_ << full;
    } else {
      out_ << "0x" << llvm::utohexstr(bits);
    }
  }

  Op& op_;
  llvm::raw_string_ostream out_;
};

}  // namespace

std::string PrintCallConfig(Op& op, const Attribute& dictionary) {
  std::string text;
  ConfigPrinter(op, text).Print(dictionary, 0);
  return text;
}

}  // namespace hlo2cpp::stablehlo
