#include "compiler/eval/collectives.h"

#include <utility>
#include <vector>

#include "compiler/eval/interpreter.h"
#include "compiler/eval/scalar_function.h"
#include "compiler/hlo/graph/device_groups.h"

namespace hlo2cpp::eval {
namespace {

// Every member's value of one operand.
Results Collect(const Literal& own, llvm::ArrayRef<int64_t> group, size_t position,
                const Peers& peers) {
  const size_t size = group.size();
  Results all(size, own);
  for (size_t distance = 1; distance < size; ++distance) {
    const size_t from = (position + size - distance) % size;
    peers.exchange(own.bytes(), group[(position + distance) % size], all[from].mutable_bytes(),
                   group[from]);
  }
  return all;
}

Literal Permute(const Literal& own, const DeviceGroups& pairs, const Peers& peers) {
  int64_t source = Peers::kNobody, target = Peers::kNobody;
  for (const std::vector<int64_t>& pair : pairs) {
    if (pair[0] == peers.rank) target = pair[1];
    if (pair[1] == peers.rank) source = pair[0];
  }
  Literal received(own.shape());
  peers.exchange(own.bytes(), target, received.mutable_bytes(), source);
  return received;
}

// Copies `length` indices along `dim`.
void CopyPart(const Literal& from, int64_t from_start, Literal& to, int64_t to_start, int64_t dim,
              int64_t length) {
  const int64_t inner = RowMajorStrides(from.dims())[dim];
  const int64_t from_step = from.dims()[dim] * inner, to_step = to.dims()[dim] * inner;
  for (int64_t outer = 0; outer * from_step < from.size(); ++outer) {
    for (int64_t i = 0; i < length * inner; ++i) {
      to.CopyElement(outer * to_step + to_start * inner + i, from,
                     outer * from_step + from_start * inner + i);
    }
  }
}

// A reduce over the members, which starts from the first one's value.
Literal Combine(const Instruction& op, const Results& all, Interpreter& interpreter) {
  const Instruction map{Opcode::kMap, all[0].shape(), {}, {}, op.callees, op.origin};
  Literal total = all[0];
  for (const Literal& term : llvm::drop_begin(all))
    total = Map(map, {&total, &term}, ScalarFunction(*op.callees[0], interpreter));
  return total;
}

Literal ResultOf(const Instruction& op, const Shape& shape, const Results& all, int64_t position,
                 Interpreter& interpreter) {
  if (op.Is(Opcode::kCollectiveBroadcast)) return all[0];
  if (op.Is(Opcode::kAllReduce) || op.Is(Opcode::kAllReduceStart))
    return Combine(op, all, interpreter);
  Literal result(shape);
  const auto members = static_cast<int64_t>(all.size());
  const int64_t dim = op.Get<Collective>().dims[0], size = result.dims()[dim];
  if (op.Is(Opcode::kReduceScatter)) {
    CopyPart(Combine(op, all, interpreter), position * size, result, 0, dim, size);
    return result;
  }
  const int64_t length = size / members;
  for (int64_t i = 0; i < members; ++i)
    CopyPart(all[i], op.Is(Opcode::kAllToAll) ? position * length : 0, result, i * length, dim,
             length);
  return result;
}

}  // namespace

Results CollectiveResults(const Module& module, const Instruction& op, Operands operands,
                          const Peers& peers, Interpreter& interpreter) {
  if (op.GetIf<Collective>() == nullptr) {
    const int64_t partitions = module.partition_count;
    return {Literal::ScalarFromBits(op.type(), op.Is(Opcode::kPartitionId)
                                                   ? peers.rank % partitions
                                                   : peers.rank / partitions)};
  }
  Results results;
  const std::vector<Shape> shapes = op.shape.Leaves();
  if (op.Is(Opcode::kAllGatherStart) || op.Is(Opcode::kAllGatherDone) ||
      op.Is(Opcode::kAllReduceDone)) {
    for (const Literal* operand : operands.take_back(shapes.size())) results.push_back(*operand);
    if (results.size() == shapes.size()) return results;
  }
  const DeviceGroups groups = llvm::cantFail(RankGroups(module, op));
  if (op.Is(Opcode::kCollectivePermute)) {
    for (const Literal* operand : operands) results.push_back(Permute(*operand, groups, peers));
    return results;
  }
  const std::vector<int64_t>& group = *llvm::find_if(groups, [&](const std::vector<int64_t>& each) {
    return llvm::is_contained(each, peers.rank);
  });
  const int64_t position = llvm::find(group, peers.rank) - group.begin();
  const bool is_by_operand = op.Is(Opcode::kAllToAll) && op.Get<Collective>().dims.empty();
  for (int64_t i = 0; i < static_cast<int64_t>(operands.size()); ++i) {
    Results all = Collect(*operands[i], group, position, peers);
    if (!is_by_operand) {
      results.push_back(ResultOf(op, shapes[results.size()], all, position, interpreter));
    } else if (i == position) {
      results = std::move(all);
    }
  }
  return results;
}

}  // namespace hlo2cpp::eval
