#include "compiler/emit/state_text.h"

#include <numeric>
#include <string_view>

#include "compiler/emit/constant_data.h"
#include "compiler/emit/identifiers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "runtime/checkpoint/safetensors.h"

namespace hlo2cpp {
namespace {

std::string_view DtypeOf(ElementType type) {
  for (const auto& [dtype, ours] : runtime::kSafetensorsTypes) {
    if (Name(type) == llvm::StringRef(ours.data(), ours.size())) return dtype;
  }
  return {};
}

// Returns the file's header, and sets each array's place in the data after it. The widest elements
// come first, which aligns them all.
std::string LayOutFile(llvm::ArrayRef<InterfaceArray> states, std::vector<int64_t>& offsets) {
  std::vector<size_t> order(states.size());
  std::iota(order.begin(), order.end(), 0);
  llvm::stable_sort(order, [&](size_t a, size_t b) {
    return ByteWidth(states[a].shape.type()) > ByteWidth(states[b].shape.type());
  });
  offsets.resize(states.size());
  llvm::json::Object tensors;
  int64_t end = 0;
  for (const size_t i : order) {
    const Shape shape = Storable(states[i].shape);
    offsets[i] = std::exchange(end, end + shape.byte_count().value());
    tensors[states[i].name] =
        llvm::json::Object{{"dtype", std::string(DtypeOf(shape.type()))},
                           {"shape", llvm::json::Array(shape.dims().values())},
                           {"data_offsets", {offsets[i], end}}};
  }
  std::string header = llvm::formatv("{0}", llvm::json::Value(std::move(tensors)));
  header.resize(llvm::alignTo(header.size(), sizeof(uint64_t)), ' ');
  return header;
}

// An initializer of runtime::RingLayout.
std::string RingText(const Shape& shape, const StatePlace& place) {
  const Ring& ring = *place.ring;
  const Dims dims = shape.dims().values();
  const int64_t step_bytes = RowMajorStrides(dims)[ring.dim] * ByteWidth(shape.type());
  return llvm::formatv(", {{{0}, {1}, {2}, {3}, {4}}", dims[ring.dim] * step_bytes,
                       ring.stored_length * step_bytes, step_bytes, place.cursor_offset,
                       ring.first_start);
}

}  // namespace

Shape Storable(const Shape& shape) {
  if (!DtypeOf(shape.type()).empty()) return shape;
  if (!IsComplex(shape.type())) return shape.WithType(ElementType::kU8);
  Extents sizes = shape.dims();
  sizes.push_back(2);
  return Shape(RealType(shape.type()), sizes);
}

void DescribeState(const LibraryInterface& interface, NumberLists& dims, ModelCode& code,
                   TemplateValues& values) {
  std::vector<int64_t> file_offsets;
  const std::string header = LayOutFile(interface.states, file_offsets);
  std::string lines, places, rows;
  for (llvm::StringRef rest = header; !rest.empty(); rest = rest.substr(64))
    lines += "\n    " + Quoted(rest.take_front(64));
  for (size_t i = 0; i < interface.states.size(); ++i) {
    const InterfaceArray& state = interface.states[i];
    std::string initial = "nullptr";
    if (const auto& literal = interface.initial_states[i])
      DefineData(initial = "kFirstState" + std::to_string(i), state.name, *literal, code);
    places += llvm::formatv("    {{{0}, {1}, {2}, {3}{4}},  // {5}\n", code.states[i].offset,
                            state.shape.byte_count().value(), initial, file_offsets[i],
                            code.states[i].ring ? RingText(state.shape, code.states[i]) : "",
                            CommentSafe(state.name));
    rows += ArrayRow(state.name, Storable(state.shape), dims);
  }
  values["state_file_header"] = std::move(lines);
  values["state_places"] = std::move(places);
  values["stored_state_rows"] = std::move(rows);
}

}  // namespace hlo2cpp
