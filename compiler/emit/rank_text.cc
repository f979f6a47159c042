#include "compiler/emit/rank_text.h"

#include <algorithm>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/identifiers.h"
#include "compiler/emit/number_lists.h"
#include "compiler/routines/transfers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using Strings = std::vector<std::string>;

constexpr size_t kLinkBytes = 32;  // On any target, as the template asserts.

std::string RouteRow(const Route& route, NumberLists& lists) {
  constexpr const char* kKinds[] = {"kGather", "kAllToAll", "kPermute"};
  const int64_t width = WidthOf(route);
  std::vector<int64_t> ranks;
  for (const std::vector<int64_t>& group : route.groups) {
    llvm::append_range(ranks, group);
    ranks.insert(ranks.end(), width - group.size(), -1);
  }
  return llvm::formatv("    {{runtime::Route::{0}, /*groups=*/{1}, /*width=*/{2}, {3}},",
                       kKinds[static_cast<int>(route.kind)], route.groups.size(), width,
                       lists.PointerTo(ranks));
}

std::string TilingText(const Tiling& tiling, NumberLists& lists) {
  std::vector<int64_t> tiles(tiling.ranks.size());
  const auto ranks = static_cast<int64_t>(tiles.size());
  for (int64_t i = 0; i < ranks; ++i) tiles[tiling.ranks[i]] = i / (ranks / Product(tiling.counts));
  const std::string counts = lists.PointerTo(tiling.counts);
  return "{" + counts + ", " + lists.PointerTo(tiles) + "}";
}

// Of a sparse result, it is the matrix that the ranks share out, and not the list of nonzeros.
InterfaceArray AsDense(InterfaceArray array) {
  if (array.pattern == nullptr) return array;
  array.shape = array.shape.WithDims({array.pattern->rows, array.pattern->columns});
  if (array.tiling) array.tiling->counts.resize(2, 1);
  return array;
}

}  // namespace

std::string DescribeShard(const InterfaceArray& given) {
  const InterfaceArray array = AsDense(given);
  if (!array.tiling) return "not stated by the module";
  const Dims& counts = array.tiling->counts;
  if (Product(counts) == 1) return "whole on every rank";
  Extents global = array.shape.dims();
  for (auto [size, count] : llvm::zip(global, counts)) size = size * count;
  return "one of " + NumbersText(counts, " x ") + " parts of " +
         array.shape.WithDims(global).ToString();
}

void DescribeRanks(const LibraryInterface& interface, ModelCode& code, TemplateValues& values,
                   std::vector<TemplateValues>& functions) {
  values["ranks"] = interface.ranks() > 1 ? std::to_string(interface.ranks()) : "";
  if (interface.ranks() == 1) return;

  NumberLists ranks("int", "kRanks");
  Strings rows;
  for (const auto& route : code.routes) rows.push_back(RouteRow(*route, ranks));
  const size_t bytes = kLinkBytes * (rows.size() + 2);
  values["route_rows"] = llvm::join(rows, "\n");
  values["rank_lists"] = ranks.Definition();
  values["num_routes"] = std::to_string(rows.size());
  values["ranks_bytes"] = std::to_string(bytes);
  values["ranks_offset"] = std::to_string(code.Reserve(bytes));

  NumberLists tiles("int", "kTiles");
  Strings notes;
  int64_t max_dims = 1;
  const auto describe = [&](const std::string& role, llvm::ArrayRef<InterfaceArray> arrays) {
    std::string tilings;
    for (const InterfaceArray& array : llvm::map_range(arrays, AsDense)) {
      tilings += (array.tiling ? TilingText(*array.tiling, tiles) : "{}") + ", ";
      notes.push_back(" *   " + CommentSafe(role + " " + array.name) + ", " +
                      array.shape.ToString() + ": " + DescribeShard(array));
      max_dims = std::max(max_dims, array.shape.rank());
    }
    return tilings + "{}";
  };
  for (auto [function, of_function] : llvm::zip(interface.functions, functions)) {
    const std::string owner = function.name.empty() ? "" : function.name + "'s ";
    of_function["arg_tilings"] = describe(owner + "argument", function.signature.arguments);
    of_function["result_tilings"] = describe(owner + "result", function.signature.results);
  }
  values["weight_tilings"] = describe("weight", interface.weights);
  values["state_tilings"] = describe("state", interface.states);
  values["tiling_lists"] = tiles.Definition();
  values["shard_notes"] = llvm::join(notes, "\n");
  values["max_dims"] = std::to_string(max_dims);
}

}  // namespace hlo2cpp
