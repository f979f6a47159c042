#include "compiler/lower/kernel_parameters.h"

namespace hlo2cpp {

using ir::Buffer;

Buffer* KernelParameters::For(const Buffer& buffer, const std::string& name, const Shape& shape) {
  if (Buffer* known = parameters_.lookup(&buffer)) return known;
  Buffer* parameter = program_.Add(Buffer::Of(Buffer::Storage::kParameter, name, shape));
  if (buffer.storage == Buffer::Storage::kWorker) parameter->extents = buffer.extents;
  if (Buffer* alias = parameters_.lookup(buffer.alias))
    parameter->may_overlap = alias->may_overlap = true;
  kernel_.parameters.push_back(parameter);
  arguments_.push_back(ir::AccessAt(buffer, 0));
  return parameters_[&buffer] = parameter;
}

}  // namespace hlo2cpp
