#include "compiler/emit/rank_text.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/identifiers.h"
#include "compiler/routines/transfers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using Strings = std::vector<std::string>;

constexpr size_t kLinkBytes = 32;  // On any target, as the template asserts.

template <typename Numbers>
std::string Joined(const Numbers& numbers, llvm::StringRef separator) {
  const auto text = [](int64_t number) { return std::to_string(number); };
  return llvm::join(llvm::map_range(numbers, text), separator);
}

// Arrays of int, each defined once.
class Lists {
 public:
  explicit Lists(std::string stem) : stem_(std::move(stem)) {}

  std::string NameOf(const std::vector<int64_t>& numbers) {
    if (numbers.empty()) return "nullptr";
    const auto [entry, is_new] = names_.try_emplace(numbers, stem_ + std::to_string(names_.size()));
    if (is_new)
      out_.Line("constexpr int " + entry->second + "[] = {" + Joined(numbers, ", ") + "};");
    return entry->second;
  }

  const std::string& definitions() const { return out_.text(); }

 private:
  std::string stem_;
  std::map<std::vector<int64_t>, std::string> names_;
  CodeWriter out_;
};

std::string RouteRow(const Route& route, Lists& lists) {
  constexpr const char* kKinds[] = {"kGather", "kAllToAll", "kPermute"};
  const int64_t width = WidthOf(route);
  std::vector<int64_t> ranks;
  for (const std::vector<int64_t>& group : route.groups) {
    llvm::append_range(ranks, group);
    ranks.insert(ranks.end(), width - group.size(), -1);
  }
  return llvm::formatv("    {{runtime::Route::{0}, /*groups=*/{1}, /*width=*/{2}, {3}},",
                       kKinds[static_cast<int>(route.kind)], route.groups.size(), width,
                       lists.NameOf(ranks));
}

std::string TilingText(const Tiling& tiling, Lists& lists) {
  std::vector<int64_t> tiles(tiling.ranks.size());
  const auto ranks = static_cast<int64_t>(tiles.size());
  for (int64_t i = 0; i < ranks; ++i) tiles[tiling.ranks[i]] = i / (ranks / Product(tiling.counts));
  const std::string counts = lists.NameOf({tiling.counts.begin(), tiling.counts.end()});
  return "{" + counts + ", " + lists.NameOf(tiles) + "}";
}

}  // namespace

std::string RanksArgument(const Instruction& op, ModelCode& code) {
  if (IsTransferCall(op, kRankTarget)) return "RanksOf(context).rank()";
  const std::shared_ptr<const Route>& route = op.Get<CustomCall>().route;
  const auto is_same = [&](const auto& other) { return other == route || *other == *route; };
  const size_t number = llvm::find_if(code.routes, is_same) - code.routes.begin();
  if (number == code.routes.size()) code.routes.push_back(route);
  return "RanksOf(context).link(" + std::to_string(number) + ")";
}

std::string DescribeShard(const InterfaceArray& array) {
  if (!array.tiling) return "not stated by the module";
  const Dims& counts = array.tiling->counts;
  if (Product(counts) == 1) return "whole on every rank";
  Extents global = array.shape.dims();
  for (auto [size, count] : llvm::zip(global, counts)) size = size * count;
  return "one of " + Joined(counts, " x ") + " parts of " + array.shape.WithDims(global).ToString();
}

void DescribeRanks(const LibraryInterface& interface, ModelCode& code, TemplateValues& values,
                   std::vector<TemplateValues>& functions) {
  values["ranks"] = interface.ranks() > 1 ? std::to_string(interface.ranks()) : "";
  values["last_options"] = interface.ranks() > 1 ? ", MPI_COMM_WORLD" : "";
  if (interface.ranks() == 1) return;

  Lists ranks("kRanks");
  Strings rows;
  for (const auto& route : code.routes) rows.push_back(RouteRow(*route, ranks));
  const size_t bytes = kLinkBytes * (rows.size() + 2);
  values["route_rows"] = llvm::join(rows, "\n");
  values["rank_lists"] = ranks.definitions();
  values["num_routes"] = std::to_string(rows.size());
  values["ranks_bytes"] = std::to_string(bytes);
  values["ranks_offset"] = std::to_string(code.Reserve(bytes));

  Lists tiles("kTiles");
  Strings notes;
  int64_t max_dims = 1;
  const auto describe = [&](const std::string& role, llvm::ArrayRef<InterfaceArray> arrays) {
    std::string tilings;
    for (const InterfaceArray& array : arrays) {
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
  values["tiling_lists"] = tiles.definitions();
  values["shard_notes"] = llvm::join(notes, "\n");
  values["max_dims"] = std::to_string(max_dims);
}

}  // namespace hlo2cpp
