// A copy of a whole module.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_CLONE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_CLONE_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The values of constants never change, so the two share them.
Module Clone(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_CLONE_H_
