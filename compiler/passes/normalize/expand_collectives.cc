#include "compiler/passes/normalize/expand_collectives.h"

#include <limits>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/transfers.h"

namespace hlo2cpp {
namespace {

using Kind = Route::Kind;
using Values = llvm::SmallVector<Instruction*>;

// An all-reduce in one stage sends its array to each other member. In two it sends under twice the
// array in all, but waits twice. A cluster's network moves about this much in the time of one wait.
constexpr int64_t kBytesWorthAStage = 32 << 10;
// More rows than this are first combined in neighbouring pairs, to keep the code short.
constexpr int64_t kMostRowsInTurn = 8;

bool IsDone(const Instruction& op) {
  return op.Is(Opcode::kAllGatherDone) || op.Is(Opcode::kAllReduceDone);
}
bool IsAllGather(const Instruction& op) {
  return op.Is(Opcode::kAllGather) || op.Is(Opcode::kAllGatherStart);
}
bool IsAllReduce(const Instruction& op) {
  return op.Is(Opcode::kAllReduce) || op.Is(Opcode::kAllReduceStart);
}
// The form of all-to-all that has an operand for each member.
bool ExchangesOperands(const Instruction& op) {
  return op.Is(Opcode::kAllToAll) && op.Get<Collective>().dims.empty();
}
const Shape& ResultShape(const Instruction& op) {
  const bool is_pair = op.Is(Opcode::kAllGatherStart) && op.shape.elements().size() == 2;
  return is_pair ? op.shape.elements()[1] : op.shape;
}

bool AreEqualInSize(const DeviceGroups& groups) {
  return llvm::all_of(groups, [&](const auto& group) { return group.size() == groups[0].size(); });
}

template <typename... Parts>
llvm::Error Fault(const Instruction& op, const Parts&... parts) {
  return ErrorAt(op.origin.location,
                 message::Compose(Name(op.opcode), " ", message::Quoted{op.name()}, " ", parts...));
}

// What the op makes of one of its operands.
llvm::Expected<Shape> InferResult(const Instruction& op, const Shape& operand) {
  const auto& collective = op.Get<Collective>();
  if (!operand.is_static()) return Fault(op, "has sizes that are chosen at run time; fix them");
  if (operand.byte_count().value() > std::numeric_limits<int32_t>::max())
    return Fault(op, "sends ", operand, ", more bytes than MPI can count; split the array");
  if (!op.callees.empty()) {
    const Computation& reducer = *op.callees[0];
    const auto is_element = [&](const Instruction* x) { return x->shape == Shape(operand.type()); };
    if (reducer.parameters.size() != 2 || !llvm::all_of(reducer.parameters, is_element) ||
        !is_element(reducer.root)) {
      return Fault(op, "needs a computation that combines two of ", Shape(operand.type()));
    }
  }
  if (ExchangesOperands(op)) {
    if (static_cast<int64_t>(op.operands.size()) == collective.devices) return op.operand(0)->shape;
    return Fault(op, "needs dimensions, or an operand for each of ", collective.devices,
                 " members");
  }
  if (!IsAllGather(op) && !op.Is(Opcode::kReduceScatter) && !op.Is(Opcode::kAllToAll))
    return operand;
  const int64_t dim = collective.dims.size() == 1 ? collective.dims[0] : -1;
  if (dim < 0 || dim >= operand.rank())
    return Fault(op, "needs one dimension of ", operand, " as its dimensions");
  Extents sizes = operand.dims();
  const int64_t size = sizes[dim].value();
  if (IsAllGather(op)) {
    sizes[dim] = size * collective.devices;
  } else if (size % collective.devices != 0) {
    return Fault(op, "cannot split a dimension of ", size, " among ", collective.devices);
  } else if (op.Is(Opcode::kReduceScatter)) {
    sizes[dim] = size / collective.devices;
  }
  return operand.WithDims(sizes);
}

Extents WithRows(int64_t rows, Extents sizes) {
  sizes.insert(sizes.begin(), rows);
  return sizes;
}

Extents SizesOfRow(const Instruction& rows) {
  return Extents(llvm::ArrayRef<Extent>(rows.shape.dims()).drop_front());
}

Instruction* Row(Builder& b, Instruction* rows, int64_t i) {
  return b.Reshape(b.SliceDim(rows, 0, i, i + 1), SizesOfRow(*rows));
}

// Cuts `dim` into so many parts, which become the rows.
Instruction* Split(Builder& b, Instruction* array, int64_t dim, int64_t parts) {
  Extents sizes = array->shape.dims();
  sizes[dim] = sizes[dim].value() / parts;
  sizes.insert(sizes.begin() + dim, parts);
  Dims order = OtherDims(array->shape.rank() + 1, {dim});
  order.insert(order.begin(), dim);
  return b.Transpose(b.Reshape(array, sizes), order);
}

// The reverse.
Instruction* Join(Builder& b, Instruction* rows, int64_t dim) {
  Extents sizes = SizesOfRow(*rows);
  sizes[dim] = sizes[dim] * rows->shape.dim(0);
  Dims order = OtherDims(rows->shape.rank(), {0});
  order.insert(order.begin() + dim, 0);
  return b.Reshape(b.Transpose(rows, order), sizes);
}

Instruction* Rank(Builder& b) {
  const CustomCall call{kRankTarget.str(), "", /*has_side_effect=*/true, "",
                        std::make_shared<const Route>()};
  return b.Add(Opcode::kCustomCall, Shape(ElementType::kU32), {}, call);
}

// One for each route, so that passes can compare them by address.
using Routes = std::map<std::pair<Kind, DeviceGroups>, std::shared_ptr<const Route>>;

class Expansion {
 public:
  Expansion(const Module& module, Routes& routes, Builder& b, const Instruction& op)
      : module_(module),
        routes_(routes),
        b_(b),
        op_(op),
        groups_(llvm::cantFail(RankGroups(module, op))),
        members_(op.Get<Collective>().devices) {}

  Instruction* Run() {
    const Shape& shape = ResultShape(op_);
    Values results;
    for (const auto [operand, leaf] : llvm::zip(op_.operands, shape.Leaves())) {
      if (leaf.element_count() == 0) {
        results.push_back(b_.Empty(leaf));
      } else if (!ExchangesOperands(op_)) {
        results.push_back(ResultOf(operand));
      }
    }
    if (results.empty()) results = ExchangeOperands();
    Instruction* result = b_.Results(shape, results);
    if (!op_.Is(Opcode::kAllGatherStart)) return result;
    return b_.Tuple({b_.Results(shape, op_.operands), result});
  }

 private:
  Instruction* ResultOf(Instruction* operand) {
    if (IsAllReduce(op_)) return AllReduce(operand);
    if (op_.Is(Opcode::kCollectivePermute)) return Transfer(Kind::kPermute, operand);
    if (op_.Is(Opcode::kCollectiveBroadcast)) return Row(b_, Transfer(Kind::kGather, operand), 0);
    const int64_t dim = op_.Get<Collective>().dims[0];
    if (IsAllGather(op_)) return Join(b_, Transfer(Kind::kGather, operand), dim);
    Instruction* rows = Transfer(Kind::kAllToAll, Split(b_, operand, dim, members_));
    return op_.Is(Opcode::kAllToAll) ? Join(b_, rows, dim) : Reduce(rows);
  }

  Instruction* Transfer(Kind kind, Instruction* operand) {
    std::shared_ptr<const Route>& route = routes_[{kind, groups_}];
    if (route == nullptr) route = std::make_shared<const Route>(Route{kind, groups_});
    const Shape& shape = operand->shape;
    return b_.Add(Opcode::kCustomCall,
                  kind == Kind::kGather ? shape.WithDims(WithRows(members_, shape.dims())) : shape,
                  operand,
                  CustomCall{kTransferTarget.str(), "", /*has_side_effect=*/true, "", route});
  }

  Values ExchangeOperands() {
    Values rows;
    for (Instruction* operand : op_.operands)
      rows.push_back(b_.Reshape(operand, WithRows(1, operand->shape.dims())));
    Instruction* received = Transfer(Kind::kAllToAll, b_.Concatenate(rows, 0));
    for (int64_t i = 0; i < members_; ++i) rows[i] = Row(b_, received, i);
    return rows;
  }

  // Both ways combine an element's terms in one order.
  Instruction* AllReduce(Instruction* operand) {
    const Shape& shape = operand->shape;
    const int64_t count = shape.element_count().value();
    if (!AreEqualInSize(groups_) || count == 1 ||
        (members_ - 2) * shape.byte_count().value() <= kBytesWorthAStage) {
      return Reduce(Transfer(Kind::kGather, operand));
    }
    const int64_t padded = (count + members_ - 1) / members_ * members_;
    Instruction* flat = b_.Reshape(operand, {count});
    if (padded > count)
      flat = b_.Concatenate({flat, b_.Splat(shape.WithDims({padded - count}), 0)}, 0);
    Instruction* part = Reduce(Transfer(Kind::kAllToAll, Split(b_, flat, 0, members_)));
    flat = Join(b_, Transfer(Kind::kGather, part), 0);
    return b_.Reshape(b_.SliceDim(flat, 0, 0, count), shape.dims());
  }

  // Combines the rows in the order of the members. As in any sum, narrow floats round only once.
  Instruction* Reduce(Instruction* rows) {
    const ElementType type = rows->type();
    const bool widens = IsNarrowFloat(type) && MonoidOf(*op_.callees[0], 0) == Opcode::kAdd;
    if (widens) rows = b_.Convert(rows, ArithmeticType(type));
    const auto combine = [&](Instruction* x, Instruction* y) {
      return widens ? b_.Elementwise(Opcode::kAdd, {x, y})
                    : b_.Add(Opcode::kMap, x->shape, {x, y}, {}, op_.callees[0]);
    };
    Instruction* own_count = AreEqualInSize(groups_) ? nullptr : SizeOfOwnGroup();
    int64_t count = members_;
    for (; own_count == nullptr && count > kMostRowsInTurn; count = (count + 1) / 2) {
      const auto alternate = [&](int64_t first) {
        const int64_t rank = rows->shape.rank();
        SliceBounds bounds{Dims(rank, 0), rows->shape.dims(), Dims(rank, 1)};
        bounds.starts[0] = first;
        bounds.limits[0] = count / 2 * 2;
        bounds.strides[0] = 2;
        return b_.Slice(rows, bounds);
      };
      Instruction* even = alternate(0);
      Instruction* pairs = combine(even, alternate(1));
      rows = count % 2 == 0 ? pairs
                            : b_.Concatenate({pairs, b_.SliceDim(rows, 0, count - 1, count)}, 0);
    }
    Instruction* total = Row(b_, rows, 0);
    for (int64_t i = 1; i < count; ++i) {
      Instruction* next = combine(total, Row(b_, rows, i));
      if (own_count != nullptr) {
        Instruction* is_member =
            b_.Compare(Direction::kLt, b_.SplatBits(own_count->shape, i), own_count);
        next = b_.Select(b_.Broadcast(is_member, next->shape.dims()), next, total);
      }
      total = next;
    }
    return b_.Convert(total, type);
  }

  Instruction* SizeOfOwnGroup() {
    Literal sizes(Shape(ElementType::kS32, {module_.device_count}));
    for (const std::vector<int64_t>& group : groups_) {
      for (const int64_t rank : group) sizes.SetBits(rank, group.size());
    }
    Instruction* table = b_.Constant(std::move(sizes));
    return b_.Reshape(b_.DynamicSlice(table, Rank(b_), {1}), {});
  }

  const Module& module_;
  Routes& routes_;
  Builder& b_;
  const Instruction& op_;
  DeviceGroups groups_;
  int64_t members_;
};

}  // namespace

llvm::Error CheckCollective(const Module& module, const Instruction& op) {
  if (module.device_count > kMaxRanks)
    return Fault(op, "is for ", module.device_count, " devices; the limit is ", kMaxRanks);
  if (op.GetIf<Collective>() == nullptr || IsDone(op)) return llvm::Error::success();
  llvm::Expected<DeviceGroups> groups = RankGroups(module, op);
  if (!groups) return groups.takeError();
  if (!IsAllReduce(op) && !AreEqualInSize(*groups)) return Fault(op, "needs groups of one size");
  std::vector<Shape> operands, results;
  for (const Instruction* operand : op.operands) {
    operands.push_back(operand->shape);
    if (ExchangesOperands(op) && operands.back() != operands.front())
      return Fault(op, "needs operands of one shape");
    if (llvm::Error error = InferResult(op, operand->shape).moveInto(results.emplace_back()))
      return error;
  }
  const auto whole = [&](const std::vector<Shape>& arrays) {
    return arrays.size() == 1 && !ResultShape(op).is_tuple() ? arrays[0] : Shape::Tuple(arrays);
  };
  const Shape shape = op.Is(Opcode::kAllGatherStart)
                          ? Shape::Tuple({whole(operands), whole(results)})
                          : whole(results);
  if (shape == op.shape) return llvm::Error::success();
  return Fault(op, "is declared as ", op.shape, ", but its operands and groups give ", shape);
}

bool ExpandCollectives(Module& module) {
  if (RankCount(module) == 1) return false;
  module.is_partitioned = true;      // Nothing else will show it.
  RemoveUnusedComputations(module);  // They are unchecked.
  Routes routes;
  Rewrite(module, [&](Builder& b, Instruction& op) -> Instruction* {
    if (!InvolvesRanks(module, op)) return nullptr;
    if (op.Is(Opcode::kAllReduceDone)) return op.operand(0);
    if (op.Is(Opcode::kAllGatherDone)) return b.TupleElement(op.operand(0), 1);
    if (op.GetIf<Collective>() != nullptr) return Expansion(module, routes, b, op).Run();
    Instruction* rank = Rank(b);
    return b.Elementwise(op.Is(Opcode::kPartitionId) ? Opcode::kRemainder : Opcode::kDivide,
                         {rank, b.SplatBits(op.shape, module.partition_count)});
  });
  return true;
}

}  // namespace hlo2cpp
