#include "compiler/hlo/text/printer.h"

#include <cmath>
#include <cstring>
#include <limits>

#include "compiler/hlo/graph/attribute_fields.h"
#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/text/aliases.h"
#include "compiler/hlo/text/device_lists.h"
#include "compiler/hlo/text/printer_metadata.h"
#include "compiler/hlo/text/size_declarations.h"
#include "compiler/hlo/text/state_marks.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {
namespace syntax {
namespace {

void PrintDims(llvm::raw_ostream& out, llvm::ArrayRef<int64_t> dims) {
  out << '{';
  llvm::interleave(dims, out, ",");
  out << '}';
}

void PrintSizes(llvm::raw_ostream& out, const Extents& sizes) {
  out << '{';
  llvm::interleave(
      sizes, out, [&](Extent size) { out << size.ToString(); }, ",");
  out << '}';
}

// As it stands among the `x` and `_` of a padding or a window.
std::string GridText(Extent size) {
  return size.is_static() ? size.ToString() : "(" + size.ToString() + ")";
}

void PrintShape(llvm::raw_ostream& out, const Shape& shape) {
  if (shape.is_tuple()) {
    out << '(';
    llvm::interleaveComma(shape.elements(), out, [&](const Shape& s) { PrintShape(out, s); });
    out << ')';
    return;
  }
  out << shape.ToString();
  const auto& [minor_to_major, tiled] = shape.layout();
  if (minor_to_major.empty() && !tiled) return;
  const Dims ascending = AllDims(shape.rank());
  out << '{';
  llvm::interleave(minor_to_major.empty() ? Dims(llvm::reverse(ascending)) : minor_to_major, out,
                   ",");
  out << (tiled ? ":T(*)}" : "}");  // The tiles' sizes are not kept.
}

// With few digits where those read back to the same bits.
void PrintFloat(llvm::raw_ostream& out, ElementType type, uint64_t bits) {
  const double value = DecodeFloat(type, bits);
  if (std::isnan(value)) {
    const uint64_t mantissa = llvm::maskTrailingOnes<uint64_t>(Info(type).mantissa_bits);
    const uint64_t usual = EncodeFloat(type, std::numeric_limits<double>::quiet_NaN());
    out << (std::signbit(value) ? "-nan" : "nan");
    if (((bits ^ usual) & mantissa) != 0) out << '(' << llvm::format_hex(bits & mantissa, 0) << ')';
    return;
  }
  llvm::SmallString<32> text;
  for (const int digits : {6, 9, 15, 17}) {
    text.clear();
    llvm::raw_svector_ostream(text) << llvm::format("%.*g", digits, value);
    double read = 0;
    if (llvm::to_float(text, read) && EncodeFloat(type, read) == bits) break;
  }
  out << (text == "-0" ? "-0.0" : text.str());  // XLA would read -0 as an integer.
}

void PrintElement(llvm::raw_ostream& out, const Literal& literal, int64_t i) {
  const ElementType type = literal.type();
  if (IsComplex(type)) {
    const int width = ByteWidth(RealType(type));
    for (const int part : {0, 1}) {
      uint64_t bits = 0;
      std::memcpy(&bits, &literal.bytes()[(2 * i + part) * width], width);
      PrintFloat(out << (part == 0 ? "(" : ", "), RealType(type), bits);
    }
    out << ')';
  } else if (IsFloat(type)) {
    PrintFloat(out, type, literal.GetBits(i));
  } else if (IsSigned(type)) {
    out << literal.GetInteger(i);
  } else if (IsUnsigned(type)) {
    out << literal.GetBits(i);
  } else {
    out << (literal.GetBits(i) != 0 ? "true" : "false");
  }
}

// `position` is the row-major position within the dimensions before `dim`.
void PrintLiteral(llvm::raw_ostream& out, const Literal& literal, int64_t dim, int64_t position) {
  if (dim == literal.shape().rank()) return PrintElement(out, literal, position);
  const int64_t size = literal.size() == 0 ? 0 : literal.shape().dim(dim).value();
  out << '{';
  llvm::interleaveComma(llvm::seq<int64_t>(0, size), out, [&](int64_t i) {
    PrintLiteral(out, literal, dim + 1, position * size + i);
  });
  out << '}';
}

class ValuePrinter {
 public:
  explicit ValuePrinter(llvm::raw_ostream& out) : out_(out) {}

  template <typename Enumeration>
  void operator()(Enumeration* value) {
    out_ << Spellings(*value)[static_cast<size_t>(*value)];
  }

  void operator()(int64_t* value) { out_ << *value; }
  void operator()(double* value) {
    PrintFloat(out_, ElementType::kF64, EncodeFloat(ElementType::kF64, *value));
  }
  void operator()(Dims* dims) { PrintDims(out_, *dims); }
  void operator()(Extent* size) { out_ << size->ToString(); }
  void operator()(Extents* sizes) { PrintSizes(out_, *sizes); }
  void operator()(BracedSize size) { PrintSizes(out_, {*size.extent}); }
  void operator()(SingleDim single) { llvm::interleave(*single.dims, out_, ","); }
  void operator()(ComparisonType type) { out_ << (*type.total_order ? "TOTALORDER" : "FLOAT"); }
  void operator()(Verbatim verbatim) { PrintString(out_, *verbatim.text); }

  void operator()(SliceBounds* bounds) {
    llvm::ListSeparator separator;
    out_ << '{';
    for (const auto [start, limit, stride] :
         llvm::zip(bounds->starts, bounds->limits, bounds->strides)) {
      out_ << separator << '[' << start.ToString() << ':' << limit.ToString();
      if (stride != 1) out_ << ':' << stride;
      out_ << ']';
    }
    out_ << '}';
  }

  void operator()(Padding* padding) {
    llvm::ListSeparator separator("x");
    for (const auto [low, high, interior] :
         llvm::zip(padding->low, padding->high, padding->interior)) {
      out_ << separator << GridText(low) << '_' << GridText(high);
      if (interior != 0) out_ << '_' << interior;
    }
  }

  void operator()(Window* window) {
    llvm::ListSeparator separator(" ");
    const auto print_field = [&](llvm::StringRef name, const auto& text_of) {
      const auto is_usual = [&](const WindowDim& dim) {
        return name != "size" && text_of(dim) == text_of(WindowDim());
      };
      if (llvm::all_of(window->dims, is_usual)) return;
      out_ << separator << name << '=';
      llvm::interleave(llvm::map_range(window->dims, text_of), out_, "x");
    };
    out_ << '{';
    print_field("size", [](const WindowDim& dim) { return GridText(dim.size); });
    for (const WindowField& field : kWindowFields) {
      print_field(field.name, [&](const WindowDim& dim) { return dim.*field.member; });
    }
    print_field("pad", [](const WindowDim& dim) {
      return GridText(dim.pad_low) + "_" + GridText(dim.pad_high);
    });
    print_field("rhs_reversal", [](const WindowDim& dim) { return dim.reversed ? 1 : 0; });
    out_ << '}';
  }

  void operator()(DimLabels labels) {
    const auto print = [&](const Dims& dims, llvm::StringRef letters) {
      for (const int64_t dim : AllDims(static_cast<int64_t>(dims.size()))) {
        const int64_t role = llvm::find(dims, dim) - dims.begin();
        out_ << (role < 2 ? letters[role] : static_cast<char>('0' + role - 2));
      }
    };
    print(labels.dims->input, "bf");
    out_ << '_';
    print(labels.dims->kernel, "oi");
    out_ << "->";
    print(labels.dims->output, "bf");
  }

  void operator()(ReplicaGroups groups) { out_ << PrintGroups(groups.collective->groups); }
  void operator()(SourceTargetPairs pairs) { out_ << PrintGroups(pairs.collective->groups); }

 private:
  llvm::raw_ostream& out_;
};

std::string ValueText(const Field& field) {
  std::string text;
  llvm::raw_string_ostream out(text);
  std::visit(ValuePrinter(out), field.value);
  return text;
}

// Hands out names that the lexer reads as one word, each only once.
class UniqueNames {
 public:
  std::string Claim(llvm::StringRef wanted) {
    std::string stem = wanted.empty() ? "unnamed" : wanted.str();
    for (char& c : stem) {
      if (!llvm::isAlnum(c) && c != '.' && c != '-') c = '_';
    }
    std::string name = stem;
    while (!last_suffixes_.try_emplace(name, 0).second) {
      name = stem + "." + std::to_string(++last_suffixes_[stem]);
    }
    return name;
  }

 private:
  llvm::StringMap<int64_t> last_suffixes_;
};

class Printer {
 public:
  explicit Printer(llvm::raw_ostream& out) : out_(out) {}

  void PrintModule(const Module& module) {
    out_ << "HloModule " << UniqueNames().Claim(module.name);
    if (!module.aliases.empty()) out_ << ", input_output_alias=" << PrintAliases(module);
    if (module.device_count != module.partition_count)
      out_ << ", replica_count=" << module.device_count / module.partition_count;
    if (module.partition_count != 1) out_ << ", num_partitions=" << module.partition_count;
    if (RankCount(module) > 1)
      out_ << ", " << kShardingsOption << '=' << PrintShardingsOption(module.tilings);
    if (module.arithmetic == Arithmetic::kFast) out_ << ", " << kFastMathOption << "=true";
    PrintSizeOptions(out_, module);
    out_ << '\n';
    sources_.PrintTables(out_, module);
    for (const KeptParameter& kept : module.kept_parameters) kept_[kept.parameter] = &kept;
    UniqueNames names;
    for (const auto& computation : module.computations) {
      names_[computation.get()] = names.Claim(computation->name);
      out_ << (computation.get() == module.entry ? "\nENTRY " : "\n");
      PrintComputation(*computation);
    }
  }

  void PrintInstruction(const Instruction& instruction) {
    out_ << NameOf(instruction) << " = ";
    PrintShape(out_, instruction.shape);
    out_ << ' ' << Name(instruction.opcode) << '(';
    if (const Literal* literal = instruction.literal()) PrintLiteral(out_, *literal, 0, 0);
    if (instruction.GetIf<ElidedConstant>() != nullptr) out_ << "{...}";
    if (const auto* parameter = instruction.GetIf<ParameterNumber>()) out_ << parameter->number;
    llvm::interleaveComma(instruction.operands, out_,
                          [&](const Instruction* operand) { out_ << NameOf(*operand); });
    out_ << ')';
    PrintAttributes(instruction);
    PrintCallees(instruction);
  }

 private:
  llvm::StringRef NameOf(const Instruction& instruction) const {
    return NameOf(&instruction, instruction.name());
  }
  llvm::StringRef NameOf(const Computation& computation) const {
    return NameOf(&computation, computation.name);
  }
  llvm::StringRef NameOf(const void* named, const std::string& own) const {
    const auto unique = names_.find(named);
    return unique != names_.end() ? unique->second : own;
  }

  void PrintComputation(const Computation& computation) {
    out_ << NameOf(computation) << " {\n";
    UniqueNames names;
    for (const auto& instruction : computation.instructions) {
      names_[instruction.get()] = names.Claim(instruction->name());
      out_ << (instruction.get() == computation.root ? "  ROOT " : "  ");
      PrintInstruction(*instruction);
      if (const KeptParameter* kept = kept_.lookup(instruction.get()))
        out_ << ", " << PrintStateMark(*kept);
      sources_.PrintMetadata(out_, instruction->origin);
      out_ << '\n';
    }
    out_ << "}\n";
  }

  void PrintAttributes(const Instruction& instruction) {
    Attributes attributes = instruction.attributes;
    Attributes defaults = DefaultAttributes(instruction.opcode);
    for (const auto [field, absent] : llvm::zip(FieldsOf(instruction.opcode, attributes),
                                                FieldsOf(instruction.opcode, defaults))) {
      const std::string text = ValueText(field);
      // XLA always prints these two.
      const bool may_omit = field.presence == Field::kOptional && field.name != "replica_groups" &&
                            field.name != "dimensions";
      if (!may_omit || text != ValueText(absent)) out_ << ", " << field.name << '=' << text;
    }
    const Shape& shape = instruction.shape;
    if (instruction.Is(Opcode::kDynamicSlice)) {
      PrintSizes(out_ << ", dynamic_slice_sizes=", shape.dims());
    }
    if (instruction.Is(Opcode::kTopK))
      out_ << ", k=" << shape.elements()[0].dims().back().ToString();
    if (instruction.GetIf<FlatOperands>() != nullptr) out_ << ", flat=true";
  }

  void PrintCallees(const Instruction& instruction) {
    if (instruction.Is(Opcode::kConditional) &&
        instruction.operand(0)->type() != ElementType::kPred) {
      out_ << ", branch_computations={";
      llvm::interleaveComma(instruction.callees, out_,
                            [&](const Computation* callee) { out_ << NameOf(*callee); });
      out_ << '}';
      return;
    }
    if (instruction.Is(Opcode::kFusion)) out_ << ", kind=kLoop";
    for (const auto [name, callee] :
         llvm::zip(CalleeAttributes(instruction.opcode), instruction.callees)) {
      out_ << ", " << name << '=' << NameOf(*callee);
    }
  }

  llvm::raw_ostream& out_;
  llvm::DenseMap<const void*, std::string> names_;  // Of instructions and computations.
  llvm::DenseMap<const Instruction*, const KeptParameter*> kept_;
  MetadataPrinter sources_;
};

}  // namespace
}  // namespace syntax

std::string Print(const Module& module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  syntax::Printer(out).PrintModule(module);
  return text;
}

std::string Print(const Instruction& instruction) {
  std::string text;
  llvm::raw_string_ostream out(text);
  syntax::Printer(out).PrintInstruction(instruction);
  return text;
}

std::string Print(const Literal& literal) {
  std::string text;
  llvm::raw_string_ostream out(text);
  syntax::PrintLiteral(out, literal, 0, 0);
  return text;
}

}  // namespace hlo2cpp
