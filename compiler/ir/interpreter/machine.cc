#include "compiler/ir/interpreter/machine.h"

#include <algorithm>
#include <cstring>

#include "compiler/ir/interpreter/scalars.h"

namespace hlo2cpp::ir {
namespace {

using Storage = Buffer::Storage;

constexpr uint8_t kJunk = 0xff;  // NaN in every float type.

}  // namespace

Machine::Machine(const Program& program, const SizeValues& sizes)
    : program_(program),
      sizes_(sizes),
      arena_(program.arena_bytes, kJunk),
      worker_(program.worker_bytes, kJunk) {}

void Machine::Fail(const llvm::Twine& problem) {
  if (!fault_) fault_ = problem.str();
}

int64_t Machine::Evaluate(const Index& index) const {
  return index.Evaluate([&](VariableId id) { return frame.variables.lookup(id); }, sizes_);
}

int64_t Machine::OffsetOf(const Access& access) {
  int64_t offset = 0;
  for (const auto [index, extent] : llvm::zip(access.position, access.buffer->extents)) {
    const int64_t value = Evaluate(index);
    // An empty buffer still has a start. Whether it has room for more is for Elements to judge.
    const int64_t size = Evaluate(extent);
    if (value < 0 || (size > 0 && value >= size)) {
      Fail("the index " + llvm::Twine(value) + " is outside its dimension of '" +
           access.buffer->name + "'");
    }
    offset = offset * Evaluate(extent.bounds().max) + value;
  }
  return offset;
}

void Machine::Allocate(const Buffer* buffer) {
  const bool is_in_arena =
      buffer->storage == Storage::kArena || buffer->storage == Storage::kInstance;
  const bool is_planned =
      program_.is_planned && (is_in_arena || buffer->storage == Storage::kWorker);
  std::vector<uint8_t>& store = !is_planned ? unplanned_[buffer] : is_in_arena ? arena_ : worker_;
  const size_t start = is_planned ? buffer->number : 0;
  // A value that nothing uses may be read from an empty array, if that has room of its own.
  const int64_t count = Evaluate(buffer->element_count());
  const bool has_room = count == 0 && buffer->is_allocated();
  const size_t end = start + (has_room ? buffer->byte_count() : count * ByteWidth(buffer->type));
  if (!is_planned) store.resize(end);
  if (end > store.size())
    return Fail("'" + buffer->name + "' lies beyond the memory that was planned");
  const Bytes bytes = memory_[buffer] = Bytes(store).slice(start, end - start);
  std::fill(bytes.begin(), bytes.end(), kJunk);
}

Bytes Machine::Elements(const Buffer* buffer, int64_t offset, int64_t count) {
  const Bytes bytes = memory_.lookup(buffer);
  const int64_t width = ByteWidth(buffer->type);
  if (offset >= 0 && (offset + count) * width <= static_cast<int64_t>(bytes.size())) {
    return bytes.slice(offset * width, count * width);
  }
  Fail("the offset " + llvm::Twine(offset) + " is outside '" + buffer->name + "'");
  nowhere_.resize(std::max<size_t>(nowhere_.size(), count * width));
  return Bytes(nowhere_).take_front(count * width);
}

uint64_t Machine::Load(const Buffer* buffer, int64_t offset) {
  const Bytes bytes = Elements(buffer, offset, 1);
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  return Widen(buffer->type, bits);
}

void Machine::Store(const Buffer* buffer, int64_t offset, uint64_t value) {
  const Bytes bytes = Elements(buffer, offset, 1);
  const uint64_t bits = Narrow(buffer->type, value);
  std::memcpy(bytes.data(), &bits, bytes.size());
}

}  // namespace hlo2cpp::ir
