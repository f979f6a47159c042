#include "compiler/commands/inspect/graph_drawing.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/commands/reporter.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {
namespace {

// A quoted string that shows these lines as they are, but for their length.
std::string Label(llvm::ArrayRef<std::string> lines) {
  constexpr size_t kLongestLine = 60;
  std::string label;
  for (const llvm::StringRef line : lines) {
    if (!label.empty()) label += "\\n";
    for (const char c : Printable(line.take_front(kLongestLine))) {
      if (c == '"' || c == '\\') label += '\\';
      label += c;
      if (c == '&') label += "amp;";
    }
    if (line.size() > kLongestLine) label += "...";
  }
  return "label=\"" + label + "\"";
}

class Drawing {
 public:
  Drawing(const Module& module, const Interface& interface,
          const std::deque<ir::KernelRecord>& kernels, llvm::raw_ostream& out)
      : module_(module), interface_(interface), kernels_(kernels), out_(out) {
    for (size_t i = 0; i < kernels.size(); ++i) kernels_of_[kernels[i].computation].push_back(i);
  }

  void Draw() {
    out_ << "digraph {\n  " << Label(interface_.module_name)
         << "; labelloc=t; fontname=Helvetica;\n"
         << "  node [shape=box, style=filled, fillcolor=white, fontname=Helvetica];\n";
    const auto applied = AppliedComputations(module_);
    for (const auto& computation : module_.computations) {
      if (!applied.contains(computation.get())) DrawComputation(*computation);
    }
    for (const auto [array, op] : llvm::zip(interface_.results, ResultsOf(*module_.entry))) {
      const size_t node = DrawNode(Label({array.name, array.shape.ToString()}) + ", shape=ellipse");
      DrawEdge(nodes_.lookup(Source(op)), node);
    }
    out_ << edges_ << "}\n";
  }

 private:
  using Nodes = llvm::DenseMap<const Instruction*, size_t>;

  static const Instruction* Source(const Instruction* op) { return ValueOf(op).op; }

  size_t DrawNode(const std::string& attributes) {
    out_ << "    n" << node_count_ << " [" << attributes << "];\n";
    return node_count_++;
  }

  size_t DrawOp(const Instruction& op) {
    std::vector<std::string> lines = {op.name(), Name(op.opcode).str() + " " + op.shape.ToString()};
    if (!op.origin.source.empty()) lines.push_back(op.origin.source);
    return DrawNode(Label(lines) + (op.operands.empty() ? ", shape=ellipse" : ""));
  }

  // Edges come last, since one inside a cluster would draw its ends into it.
  void DrawEdge(size_t from, size_t to, llvm::StringRef attributes = "") {
    edges_ +=
        "  n" + std::to_string(from) + " -> n" + std::to_string(to) + attributes.str() + ";\n";
  }

  void DrawOperandEdges(const Instruction& op, size_t node, const Nodes& in_kernel) {
    llvm::SetVector<const Instruction*> sources;
    for (const Instruction* operand : op.operands) sources.insert(Source(operand));
    for (const Instruction* source : sources) {
      DrawEdge((in_kernel.count(source) != 0 ? in_kernel : nodes_).lookup(source), node);
    }
  }

  Nodes DrawKernel(size_t number) {
    const ir::KernelRecord& kernel = kernels_[number];
    out_ << "  subgraph cluster_kernel_" << number << " {\n    "
         << Label("#" + std::to_string(number) + " " + kernel.kind)
         << "; style=filled; fillcolor=aliceblue;\n";
    Nodes nodes;
    for (const Instruction* op : llvm::reverse(kernel.ops)) nodes[op] = DrawOp(*op);
    out_ << "  }\n";
    for (const Instruction* op : kernel.ops) nodes_.try_emplace(op, nodes.lookup(op));
    return nodes;
  }

  void DrawComputation(const Computation& computation) {
    const bool is_entry = &computation == module_.entry;
    if (!is_entry) {
      out_ << "  subgraph cluster_computation_" << node_count_ << " {\n    "
           << Label(computation.name) << "; style=dashed;\n";
    }
    std::vector<std::pair<const ir::KernelRecord*, Nodes>> drawn;
    for (const size_t number : kernels_of_.lookup(&computation)) {
      if (!kernels_[number].ops.empty()) drawn.emplace_back(&kernels_[number], DrawKernel(number));
    }
    for (const auto& op : computation.instructions) {
      const bool is_results = is_entry && op->Is(Opcode::kTuple);
      if (nodes_.count(op.get()) != 0 || Source(op.get()) != op.get() || is_results) continue;
      const size_t node = nodes_[op.get()] = DrawOp(*op);
      DrawOperandEdges(*op, node, Nodes());
      if (!IsControlFlow(*op)) continue;
      for (const Computation* callee : op->callees) {
        DrawEdge(nodes_.lookup(Source(callee->root)), node, " [style=dashed]");
      }
    }
    for (const auto& [kernel, nodes] : drawn) {
      for (const Instruction* op : kernel->ops) DrawOperandEdges(*op, nodes.lookup(op), nodes);
    }
    if (!is_entry) out_ << "  }\n";
  }

  const Module& module_;
  const Interface& interface_;
  const std::deque<ir::KernelRecord>& kernels_;
  llvm::raw_ostream& out_;
  llvm::DenseMap<const Computation*, std::vector<size_t>> kernels_of_;
  Nodes nodes_;  // The first of each op's.
  size_t node_count_ = 0;
  std::string edges_;
};

}  // namespace

void DrawGraph(const Module& module, const Interface& interface,
               const std::deque<ir::KernelRecord>& kernels, llvm::raw_ostream& out) {
  Drawing(module, interface, kernels, out).Draw();
}

}  // namespace hlo2cpp
