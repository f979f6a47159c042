#include "compiler/routines/fft.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "runtime/fft/plan.h"

namespace hlo2cpp {
namespace {

// The planner's sizes, a few dozen times this, must not overflow.
constexpr int64_t kMaxLength = int64_t{1} << 40;

std::string Spell(const runtime::FftShape& shape) {
  std::string text;
  llvm::raw_string_ostream(text) << "rt::FftShape{/*real=*/" << llvm::toStringRef(shape.real)
                                 << ", /*inverse=*/" << llvm::toStringRef(shape.inverse)
                                 << ", /*batch=*/" << shape.batch << ", /*lengths=*/{"
                                 << shape.lengths[0] << ", " << shape.lengths[1] << ", "
                                 << shape.lengths[2] << "}}";
  return text;
}

}  // namespace

llvm::Expected<Routine> DescribeFft(const Instruction& fft) {
  const auto& kind = fft.Get<FftKind>();
  const bool real = kind.type == FftType::kRfft || kind.type == FftType::kIrfft;
  const bool inverse = kind.type == FftType::kIfft || kind.type == FftType::kIrfft;
  const Shape& signal = inverse ? fft.shape : fft.operand(0)->shape;

  const ElementType part = RealType(fft.type());
  runtime::FftShape shape = {real, inverse, /*batch=*/0, /*lengths=*/{1, 1, 1}};
  if (signal.element_count() != 0) {
    const llvm::ArrayRef<int64_t> dims = signal.dims();
    const llvm::ArrayRef<int64_t> lengths = dims.take_back(kind.lengths.size());
    if (*std::max_element(lengths.begin(), lengths.end()) > kMaxLength) {
      return ErrorAt(fft.origin.location, "fft '" + fft.name() + "' of " + signal.ToString() +
                                              " is too long: the limit is 2^40 in each dimension");
    }
    shape.batch = Product(dims.drop_back(lengths.size()));
    std::copy_backward(lengths.begin(), lengths.end(), std::end(shape.lengths));
  }
  const runtime::fft_plan::Plan plan = runtime::fft_plan::Planner(shape, ByteWidth(part)).plan();

  const std::string type_argument = part == ElementType::kF32 ? "<float>" : "<double>";
  Routine routine;
  routine.header = "runtime/fft/fft-inl.h";
  routine.function = "Fft" + type_argument;
  routine.settings = {Spell(shape)};
  routine.scratch = plan.scratch;
  const auto points = static_cast<double>(shape.lengths[0] * shape.lengths[1] * shape.lengths[2]);
  routine.flops = (real ? 2.5 : 5) * static_cast<double>(shape.batch) * points * std::log2(points);
  routine.table_function = "FillFftTable" + type_argument;
  routine.table_bytes = plan.table_bytes;
  return routine;
}

}  // namespace hlo2cpp
