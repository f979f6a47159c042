// Steps that hold other steps: loops, branches and calls.
#include <utility>

#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

namespace {

Shape TupleOf(const Arrays& arrays) {
  std::vector<Shape> shapes;
  for (const Array& array : arrays) shapes.push_back(array.shape);
  return Shape::Tuple(shapes);
}

}  // namespace

// A computation from a state to the next. The state is a counter, its limit and some arrays, of
// which the last may gain a row on each trip.
std::string Generator::Transition(const Shape& state) {
  Scope outer = std::exchange(scope_, {"", {}, {}, scope_.depth + 1});
  Line("state", state, "parameter(0)");
  Arrays next = Unpack({"state", state});
  scope_.index = next[0];
  scope_.arrays = {next.begin() + 2, next.end() - Below(2)};
  Grow(1 + Below(4));
  next[0] = Add(next[0].shape, "add", {next[0], Constant(Type::kS32, 1)});
  const Array row = Like(next.back().shape.WithDims({1, next.back().shape.dim(1)}));
  next.back() = Add(next.back().shape, "dynamic-update-slice",
                    {next.back(), row, scope_.index, Constant(Type::kS32, 0)});
  for (Array& array : llvm::MutableArrayRef<Array>(next).drop_front(2).drop_back()) {
    if (Below(4) > 0) array = Below(3) == 0 ? Update(array) : Like(array.shape);
  }
  const std::string name = "step" + to_string(next_name_++);
  callees_ += Finish(name, next);
  scope_ = std::move(outer);
  return name;
}

Array Generator::LoopOrBranch(const Array& x) {
  if (scope_.depth == 2) return x;
  const Array one = Constant(Type::kS32, 1);
  const Array bit = Add(one.shape, "and", {scope_.index, one});
  const int64_t count =
      scope_.depth == 0 && x.shape.element_count() < 2000 ? Any<int64_t>({2, 3, 19}) : 2;
  const Array least = Constant(Type::kS32, count);
  const Array trips = Below(2) == 0 ? least : Add(one.shape, "add", {bit, least});
  const Arrays initial = {
      Constant(Type::kS32, 0), trips,      x,
      Like(x.shape),           AnyArray(), Like(x.shape.WithDims({count, Any(sizes_)}))};
  const Array state = Add(TupleOf(initial), "tuple", initial);
  const std::string step = Transition(state.shape);
  Array result;
  if (Below(8) == 0) {
    result = Add(state.shape, "call", {state}, "to_apply=" + step);
  } else if (Below(16) == 0) {
    result = Add(state.shape, "fusion", {state}, "kind=kLoop, calls=" + step);
  } else if (Below(6) == 0) {
    result = Add(state.shape, "conditional", {Convert(bit, Type::kPred), state, state},
                 "true_computation=" + step + ", false_computation=" + Transition(state.shape));
  } else if (Below(5) == 0) {
    result = Add(state.shape, "conditional", {scope_.index, state, state},
                 "branch_computations={" + step + ", " + Transition(state.shape) + "}");
  } else {
    callees_ += "before_" + step + " {\n  state = " + state.shape.ToString() + R"( parameter(0)
  i = get-tuple-element(state), index=0
  n = get-tuple-element(state), index=1
  ROOT r = compare(i, n), direction=LT
}
)";
    result = Add(state.shape, "while", {state}, "condition=before_" + step + ", body=" + step);
  }
  const Arrays last = Unpack(result);
  scope_.arrays.insert(scope_.arrays.end(), last.begin() + 3, last.end());
  return last[2];
}

}  // namespace hlo2cpp::random
