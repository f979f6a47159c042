#include "compiler/lower/globals.h"

#include <algorithm>

#include "compiler/hlo/graph/names.h"

namespace hlo2cpp {

using ir::Buffer;
using Storage = Buffer::Storage;

Frame Globals::EntryFrame(const LibraryFunction& function) {
  const Module& module = *function.module;
  const auto results = ResultsOf(*module.entry);
  Frame frame{Buffers(module.entry->parameters.size()), Buffers(results.size())};
  for (const auto& [state, argument, result] : function.state) {
    Buffer* buffer =
        State(state, argument ? *module.entry->parameters[*argument] : *results[*result]);
    if (argument) frame.parameters[*argument] = buffer;
    if (result) frame.results[*result] = buffer;
  }
  if (module.returns_effect_token)
    frame.results.back() = Add(Storage::kInstance, "effects", results.back()->shape);

  argument_count_ = 0;
  for (auto [buffer, parameter] : llvm::zip(frame.parameters, module.entry->parameters)) {
    if (buffer == nullptr) buffer = Argument(ReadableName(*parameter), parameter->shape);
  }
  int64_t result_count = 0;
  for (auto [buffer, result] : llvm::zip(frame.results, results)) {
    if (buffer != nullptr) continue;
    buffer = Add(Storage::kResult, ReadableName(*result), result->shape, result_count++);
    program_.results.push_back(buffer);
    program_.result_shapes.push_back(result->shape);
  }
  for (const auto [result, argument] : module.aliases) {
    if (frame.results[result]->is_state) continue;  // The two are one buffer.
    frame.results[result]->alias = frame.parameters[argument];
    frame.parameters[argument]->alias = frame.results[result];
    frame.results[result]->may_overlap = frame.parameters[argument]->may_overlap = true;
  }
  return frame;
}

Buffers Globals::ElidedConstants(const Module& module) {
  Buffers buffers;
  for (const auto& [computation, origin, shape, weight] : module.elided_constants) {
    buffers.push_back(weight ? Weight(*weight, Stem(origin.name), shape)
                             : Argument(Stem(origin.name), shape));
  }
  return buffers;
}

Buffers Globals::DerivedWeights(size_t count) const {
  Buffers derived;
  while (derived.size() < count)
    derived.push_back(weights_.lookup(first_derived_ + static_cast<int64_t>(derived.size())));
  return derived;
}

Buffer* Globals::Add(Storage storage, const std::string& name, const Shape& shape, int64_t number) {
  Buffer* buffer = program_.Add(Buffer::Of(storage, name, shape));
  buffer->number = number;
  buffer->is_written = storage == Storage::kResult || storage == Storage::kInstance;
  if (storage == Storage::kArgument || storage == Storage::kWeight)
    program_.inputs.push_back(buffer);
  return buffer;
}

Buffer* Globals::Argument(const std::string& name, const Shape& shape) {
  return Add(Storage::kArgument, name, shape, argument_count_++);
}

Buffer* Globals::Weight(int64_t number, const std::string& name, const Shape& shape) {
  Buffer*& buffer = weights_[number];
  if (buffer == nullptr)
    buffer =
        Add(number < first_derived_ ? Storage::kWeight : Storage::kInstance, name, shape, number);
  return buffer;
}

Buffer* Globals::State(int64_t number, const Instruction& value) {
  Buffer*& buffer = states_[number];
  if (buffer != nullptr) return buffer;
  buffer = Add(Storage::kInstance, ReadableName(value), value.shape);
  buffer->is_state = true;
  program_.states.resize(std::max<size_t>(program_.states.size(), number + 1));
  program_.states[number] = buffer;
  return buffer;
}

}  // namespace hlo2cpp
