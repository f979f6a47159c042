#include "compiler/routines/linalg_call.h"

#include <algorithm>

#include "compiler/cost/machine.h"
#include "compiler/hlo/calls/ffi_config.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/routines/storage_types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace hlo2cpp {
namespace {

// "mn" for "T[m,n]".
std::string SizeLetters(llvm::StringRef pattern) {
  std::string letters;
  for (const char c : pattern.split('[').second) {
    if (llvm::isAlpha(c)) letters += c;
  }
  return letters;
}

std::string CppType(ElementType type) {
  const std::string real = StorageTypeName(type);
  return IsComplex(type) ? "std::complex<" + real + ">" : real;
}

}  // namespace

void LinalgCall::Match(llvm::StringRef operands, llvm::StringRef results) {
  if (RealType(type_) != ElementType::kF32 && RealType(type_) != ElementType::kF64) {
    return Fail("works on " + Name(type_) + ", but needs f32, f64, c64 or c128");
  }
  std::vector<Shape> operand_shapes;
  for (const Instruction* operand : instruction_.operands) operand_shapes.push_back(operand->shape);
  if (!operand_shapes.empty()) {
    const llvm::ArrayRef<Extent> dims = operand_shapes.front().dims();
    const size_t own_rank = SizeLetters(operands.split(' ').first).size();
    batch_ = Extents(dims.begin(), dims.end() - std::min(own_rank, dims.size()));
  }
  MatchArrays("operand", operands, operand_shapes);
  const Shape& shape = instruction_.shape;
  MatchArrays("result", results, shape.is_tuple() ? shape.elements() : std::vector<Shape>{shape});
}

void LinalgCall::MatchArrays(llvm::StringRef role, llvm::StringRef signature,
                             llvm::ArrayRef<Shape> shapes) {
  llvm::SmallVector<llvm::StringRef> patterns;
  signature.split(patterns, ' ');
  if (shapes.size() != patterns.size()) {
    return Fail("has " + llvm::Twine(shapes.size()) + " " + role + (shapes.size() == 1 ? "" : "s") +
                ", but needs " + llvm::Twine(patterns.size()));
  }
  for (size_t i = 0; i < shapes.size(); ++i) {
    const std::string found = ("has " + shapes[i].ToString() + " as " + role + " ").str();
    const size_t rank = batch_.size() + SizeLetters(patterns[i]).size();
    if (!shapes[i].is_array() || shapes[i].dims().size() != rank) {
      return Fail(found + llvm::Twine(i) + ", but needs an array of rank " + llvm::Twine(rank));
    }
    const Shape expected = ExpectedShape(patterns[i], shapes[i]);
    if (shapes[i] != expected) {
      return Fail(found + llvm::Twine(i) + ", but needs " + expected.ToString());
    }
  }
}

Shape LinalgCall::ExpectedShape(llvm::StringRef pattern, const Shape& found) {
  const ElementType type = llvm::StringSwitch<ElementType>(pattern.split('[').first)
                               .Case("T", type_)
                               .Case("R", RealType(type_))
                               .Case("C", ComplexType(RealType(type_)))
                               .Default(ElementType::kS32);
  Extents dims = batch_;
  for (const char letter : SizeLetters(pattern)) {
    dims.push_back(Bind(letter, found.dims()[dims.size()]));
  }
  return Shape(type, dims);
}

Extent LinalgCall::Bind(char letter, Extent found) {
  if (letter == 'k') return Min(sizes_['m'], sizes_['n']);
  if (letter == 'p') return Max(sizes_['n'] - 1, 0);
  return sizes_.try_emplace(letter, found).first->second;
}

void LinalgCall::Require(bool condition, const llvm::Twine& needed) {
  if (!condition) Fail("needs " + needed);
}

void LinalgCall::Fail(const llvm::Twine& problem) {
  if (failed()) return;
  const auto* call = instruction_.GetIf<CustomCall>();
  const llvm::StringRef kind =
      call != nullptr ? llvm::StringRef(call->target) : Name(instruction_.opcode);
  error_ = (kind + " '" + instruction_.name() + "' " + problem).str();
}

template <typename T>
T LinalgCall::ValueOr(llvm::Expected<T> value, T fallback) {
  if (value) return *value;
  llvm::handleAllErrors(value.takeError(), [&](const InputError& error) {
    if (!failed()) error_ = error.diagnostics().front().message;
  });
  return fallback;
}

size_t LinalgCall::Choice(llvm::StringRef key, llvm::StringRef letters) {
  return letters.find(ValueOr(FfiLetter(instruction_, key, letters), letters.front()));
}

bool LinalgCall::Flag(llvm::StringRef key) { return ValueOr(FfiBool(instruction_, key), false); }

int64_t LinalgCall::Integer(llvm::StringRef key) {
  return ValueOr<int64_t>(FfiInteger(instruction_, key), 0);
}

void LinalgCall::AddTemplateArgument(const llvm::Twine& argument) {
  template_arguments_.push_back(argument.str());
}

void LinalgCall::AddSetting(const llvm::Twine& setting) { settings_.push_back(setting.str()); }

void LinalgCall::AddSize(llvm::StringRef name, char letter) {
  AddSetting(Setting(name.str(), Size(letter)));
}

void LinalgCall::AddMatrixSizes(llvm::ArrayRef<std::pair<llvm::StringRef, char>> sizes) {
  const bool is_static =
      llvm::all_of(sizes, [&](const auto& size) { return Size(size.second).is_static(); });
  for (const auto& [name, letter] : sizes) {
    is_static ? AddTemplateArgument(Size(letter).ToCpp()) : AddSize(name, letter);
  }
}

void LinalgCall::ConsiderLanes(llvm::ArrayRef<std::pair<Extent, Extent>> matrices) {
  const int64_t batch = Product(batch_).max();
  size_t bytes = 0;
  for (const auto& [rows, cols] : matrices) {
    const int64_t elements = (rows * cols).AsNumber().value_or(0);
    // A larger group would leave the first cache, and rows are then long enough for vectors.
    if (elements == 0 || Max(rows, cols).max() > 2 * std::min(kVectorLanes, batch)) return;
    bytes += workspace().InLanes(elements);
  }
  runs_in_lanes_ = !IsComplex(type_) && 2 * batch >= kVectorLanes;
  if (runs_in_lanes_) SetWorkspace(bytes);
}

llvm::Expected<Routine> LinalgCall::Finish(llvm::StringRef header, llvm::StringRef function) const {
  if (failed()) return ErrorAt(instruction_.origin.location, error_);
  Routine routine(instruction_);
  routine.header = ("runtime/linalg/" + (runs_in_lanes_ ? "in_lanes" : header) + "-inl.h").str();
  routine.function = (function + (runs_in_lanes_ ? "InLanes<" : "<") + CppType(type_)).str();
  for (const std::string& argument : template_arguments_) routine.function += ", " + argument;
  routine.function += ">";
  routine.settings = {Setting("batch", Product(batch_))};
  llvm::append_range(routine.settings, settings_);
  routine.scratch.per_worker = workspace_bytes_;
  return routine;
}

}  // namespace hlo2cpp
