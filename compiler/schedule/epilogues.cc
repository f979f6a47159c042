#include "compiler/schedule/epilogues.h"

#include <utility>

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;

class EpilogueBuilder : public ClusterBuilder {
 public:
  bool Start(const Step& last) override {
    loop_ = &last;
    return last.kind == Kind::kMap && last.branches == 0 && last.inner_loops.empty();
  }

  bool TryAdd(const Step& step) override {
    if (loop_ == nullptr || (step.kind != Kind::kProduct && step.kind != Kind::kConvolution) ||
        Product(step.sizes) != Product(loop_->sizes)) {
      return false;
    }
    bool reads_product = false;
    for (const Read& read : loop_->reads) {
      if (read.value == step.writes[0] && !loop_->IsAtOwnPosition(read)) return false;
      reads_product |= read.value == step.writes[0];
      if (!IsSteadyAlongColumns(read, step.sizes)) return false;
    }
    if (reads_product) loop_ = nullptr;
    return reads_product;
  }

  Step Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) override {
    Step product = Union(members, {});
    product.kind = members[0].kind;
    product.ops = members[0].ops;
    product.sizes = members[0].sizes;
    product.tile_values = unshared;
    product.parts.push_back(std::move(members[1]));
    return product;
  }

 private:
  // Blocks start at columns that are known only at run time, so their loops cannot be split.
  bool IsSteadyAlongColumns(const Read& read, llvm::ArrayRef<int64_t> sizes) const {
    const Position position = Unflatten(Flatten(VariablePosition(sizes), sizes), loop_->sizes);
    const Index offset = read.offset.Substitute([&](VariableId id) {
      return id < kFirstInnerVariable ? std::optional(position[id]) : std::nullopt;
    });
    return offset.Stride(static_cast<VariableId>(sizes.size() - 1)).has_value();
  }

  const Step* loop_ = nullptr;
};

}  // namespace

std::vector<Step> AttachEpilogues(std::vector<Step> steps, const Results& results) {
  EpilogueBuilder builder;
  return Cluster(std::move(steps), results, builder);
}

}  // namespace hlo2cpp
