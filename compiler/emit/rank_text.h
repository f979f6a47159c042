// What the templates need of a library that runs on several ranks: its routes, and its shards.
#ifndef HLO2CPP_COMPILER_EMIT_RANK_TEXT_H_
#define HLO2CPP_COMPILER_EMIT_RANK_TEXT_H_

#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "compiler/emit/model_code.h"
#include "compiler/emit/text_template.h"

namespace hlo2cpp {

// "one of 2 x 1 parts of f32[64,64]", "whole on every rank" or "not stated by the module".
std::string DescribeShard(const InterfaceArray& given);

// Reserves the communicators' place in the arena. With one rank, it only leaves "ranks" empty.
void DescribeRanks(const LibraryInterface& interface, ModelCode& code, TemplateValues& values,
                   std::vector<TemplateValues>& functions);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_RANK_TEXT_H_
