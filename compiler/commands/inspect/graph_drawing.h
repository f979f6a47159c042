// Draws a module for Graphviz, with its kernels as clusters.
#ifndef HLO2CPP_COMPILER_COMMANDS_INSPECT_GRAPH_DRAWING_H_
#define HLO2CPP_COMPILER_COMMANDS_INSPECT_GRAPH_DRAWING_H_

#include <deque>

#include "compiler/emit/interface.h"
#include "compiler/ir/kernel_record.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {

// `kernels` were generated from `module`. An op that several of them compute is drawn in each.
void DrawGraph(const Module& module, const Interface& interface,
               const std::deque<ir::KernelRecord>& kernels, llvm::raw_ostream& out);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_INSPECT_GRAPH_DRAWING_H_
