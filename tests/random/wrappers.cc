// Steps with the ops that order, annotate or distribute a value, and on one device leave it as is.
#include "tests/random/generator.h"

namespace hlo2cpp::random {

Array Generator::Annotate(const Array& x) {
  const Shape number(Type::kU32);
  switch (Below(6)) {
    case 0:
      return Add(x.shape, "add-dependency", {x, Add(Shape::Token(), "after-all", {})});
    case 1:
      return Add(x.shape, "copy-done",
                 {Add(Shape::Tuple({x.shape, x.shape, number}), "copy-start", {x})});
    case 2:
      return Add(x.shape, "domain", {x},
                 R"(domain={kind="sharding", entry={replicated}, exit={replicated}})");
    case 3:
      return Add(x.shape, "custom-call", {x}, R"(custom_call_target="Sharding")");
    default:
      return Add(x.shape, Any<std::string>({"copy", "opt-barrier"}), {x});
  }
}

Array Generator::Distribute(const Array& x) {
  const std::string groups = "replica_groups={{0}}";
  const std::string along = groups + ", dimensions=" + List({Below(x.shape.rank())});
  const std::string sum = ToApply("add", x);
  switch (Below(8)) {
    case 0:
      return Add(x.shape, Any<std::string>({"all-gather", "all-to-all"}), {x}, along);
    case 1:
      return Add(x.shape, "all-gather-done",
                 {Add(Shape::Tuple({x.shape, x.shape}), "all-gather-start", {x}, along)});
    case 2:
      return Add(x.shape, "all-reduce", {x}, groups + sum);
    case 3:
      return Add(x.shape, "all-reduce-done", {Add(x.shape, "all-reduce-start", {x}, groups + sum)});
    case 4:
      return Add(x.shape, "reduce-scatter", {x}, along + sum);
    case 5:
      return Add(x.shape, "collective-broadcast", {x}, groups);
    case 6:
      return Add(x.shape, "collective-permute", {x}, "source_target_pairs={{0,0}}");
    default:
      return AddKnownNumber(x);
  }
}

Array Generator::AddKnownNumber(const Array& x) {
  const Array number =
      Below(3) == 0 ? Add(Shape(Type::kS32), "get-dimension-size", {x}, "dimensions={0}")
                    : Add(Shape(Type::kU32), Any<std::string>({"partition-id", "replica-id"}), {});
  return Add(x.shape, "add", {x, Broadcast(Convert(number, x.shape.type()), x.shape.dims())});
}

}  // namespace hlo2cpp::random
