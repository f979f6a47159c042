#include "compiler/transforms/flatten_accesses.h"

namespace hlo2cpp::ir {

void FlattenAccesses(Program& program) {
  for (const auto& function : program.functions) {
    Walk(function->body, [](Op& op) {
      RewriteFields<Access>(op, [](Access& access) { access.position = {access.Offset()}; });
    });
  }
  for (Buffer& buffer : program.buffers) buffer.extents = {buffer.element_count()};
}

}  // namespace hlo2cpp::ir
