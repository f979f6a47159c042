// Steps that hold other steps: loops, branches and calls.
#include <utility>

#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

Shape TupleOf(const Arrays& arrays) {
  std::vector<Shape> shapes;
  for (const Array& array : arrays) shapes.push_back(array.shape);
  return Shape::Tuple(shapes);
}

// It goes on while the first of the state is less than the second.
Array Generator::While(const Array& state, const std::string& step) {
  callees_ += "before_" + step + " {\n  state = " + state.shape.ToString() + R"( parameter(0)
  i = get-tuple-element(state), index=0
  n = get-tuple-element(state), index=1
  ROOT r = compare(i, n), direction=LT
}
)";
  return Add(state.shape, "while", {state}, "condition=before_" + step + ", body=" + step);
}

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
  const Extent count = UpTo(
      scope_.depth == 0 && x.shape.element_count().max() < 2000 ? Any<int64_t>({2, 3, 19}) : 2);
  const Array least = Size(count);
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
    result = While(state, step);
  }
  const Arrays last = Unpack(result);
  scope_.arrays.insert(scope_.arrays.end(), last.begin() + 3, last.end());
  return last[2];
}

// The same steps on what they gave the last time, each time with its own part of one array.
Array Generator::Repeat(const Array& x) {
  if (scope_.depth > 0 || x.shape.element_count().max() > 3000) return x;
  const int64_t count = 3 + Below(2);
  const Extent size = x.shape.element_count();
  const int64_t tables = Below(2) * 9;  // Of each layer's own: too many to pass as parameters.
  const Array parts = Like(x.shape.WithDims({count * size}));
  Arrays state = {Constant(Type::kS32, 0), scope_.index, x, x,
                  Like(x.shape.WithDims({2, Any(sizes_)}))};
  const std::string step = Transition(TupleOf(state));
  for (const int64_t layer : Below(2) == 0 ? AllDims(count) : Shuffled(AllDims(count))) {
    state[0] = scope_.index;
    state[3] = Reshape(
        Add(x.shape.WithDims({size}), "slice", {parts},
            "slice={[" + (layer * size).ToString() + ":" + ((layer + 1) * size).ToString() + "]}"),
        x.shape.dims());
    state = Unpack(
        Add(TupleOf(state), "call", {Add(TupleOf(state), "tuple", state)}, "to_apply=" + step));
    // Sums of whole rows keep the layers apart.
    Array total = Add(Shape(Type::kS32), "reduce", {LowBits(state[3]), Constant(Type::kS32, 0)},
                      "dimensions=" + List(AllDims(x.shape.rank())) + ", to_apply=add_s32");
    for (int64_t i = 0; i < tables; ++i) {
      const Array table{"k" + to_string(next_name_++), Shape(Type::kS32, {17})};
      Line(table.name, table.shape, "constant(" + List(Shuffled(AllDims(17))) + ")");
      const Array entry = Add(table.shape.WithDims({1}), "dynamic-slice", {table, LowBits(total)},
                              "dynamic_slice_sizes={1}");
      total = Reshape(entry, {});
    }
    state[2] = Convert(LowBits(Add(x.shape.WithType(Type::kS32), "add",
                                   {LowBits(state[2]), Broadcast(total, x.shape.dims())})),
                       x.shape.type());
  }
  scope_.arrays.push_back(state[4]);
  return state[2];
}

// Each element counts down by itself. The loop is counted, or has a limit that is known only at run
// time, or goes on while any element is left, or both of the last.
Array Generator::LoopOnElements(const Array& x) {
  const int64_t kind = Below(4);
  const Array limit = kind == 0 ? Size(UpTo(35)) : LowBits(scope_.index);
  const Arrays initial = {Constant(Type::kS32, 0), limit, LowBits(x), x, Like(x.shape)};
  const Shape state = TupleOf(initial);
  const std::string name = "step" + to_string(next_name_++);
  const auto define = [&](const std::string& prefix,
                          llvm::function_ref<Array(const Arrays&, const Array&)> root) {
    Scope outer = std::exchange(scope_, {});
    Line("state", state, "parameter(0)");
    const Arrays old = Unpack({"state", state});
    const Array zeros = Broadcast(Constant(Type::kS32, 0), x.shape.dims());
    root(old, Add(x.shape.WithType(Type::kPred), "compare", {old[2], zeros}, "direction=GT"));
    callees_ += prefix + name + " {\n" + scope_.text + "}\n";
    scope_ = std::move(outer);
  };
  define("", [&](Arrays next, const Array& is_left) {
    const Array one = Constant(Type::kS32, 1);
    const Array fewer = Add(next[2].shape, "subtract", {next[2], Broadcast(one, x.shape.dims())});
    const Array trip = Convert(Broadcast(next[0], x.shape.dims()), x.shape.type());
    const Array mixed = Add(x.shape, "subtract", {Below(2) == 0 ? trip : next[4], next[3]});
    next[0] = Add(one.shape, "add", {next[0], one});
    next[2] = Add(fewer.shape, "select", {is_left, fewer, next[2]});
    next[3] = Below(4) == 0 ? mixed : Add(x.shape, "select", {is_left, mixed, next[3]});
    return Add(state, "tuple", next);
  });
  define("before_", [&](const Arrays& old, const Array& is_left) {
    const Shape pred(Type::kPred);
    Array answer = Add(pred, "compare", {old[0], old[1]}, "direction=LT");
    if (kind < 2) return answer;
    const Array no = Constant(Type::kPred, "false");
    const Array any = Add(pred, "reduce", {is_left, no},
                          "dimensions=" + List(AllDims(x.shape.rank())) + ToApply("or", no));
    return kind == 2 ? any : Add(pred, "and", {answer, any});
  });
  const Arrays last = Unpack(Add(state, "while", {Add(state, "tuple", initial)},
                                 "condition=before_" + name + ", body=" + name));
  if (Below(4) == 0) scope_.index = last[0];
  scope_.arrays.push_back(last[2]);
  return last[3];
}

}  // namespace hlo2cpp::random
