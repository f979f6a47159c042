#include "compiler/hlo/text/device_lists.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/hlo/graph/device_groups.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::syntax {
namespace {

using Devices = std::vector<int64_t>;
using MaybeTilings = std::vector<std::optional<Tiling>>;

// One dimension of a grid of devices.
struct Axis {
  int64_t size;
  int64_t stride;
};

// The positions in a grid, with the first axis slowest.
Devices Enumerate(llvm::ArrayRef<Axis> axes) {
  Devices positions = {0};
  for (const auto [size, stride] : axes) {
    if (size == 1) continue;
    for (const int64_t position : std::exchange(positions, {})) {
      for (int64_t i = 0; i < size; ++i) positions.push_back(position + i * stride);
    }
  }
  return positions;
}

int64_t CountOf(TokenStream& in, Location location, llvm::ArrayRef<int64_t> sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    if (size < 1 || size > kMaxRanks / count) {
      in.FailAt(location, "a grid of devices must have from 1 to ", kMaxRanks, " of them");
      return 1;
    }
    count *= size;
  }
  return count;
}

// `[2,3]T(1,0)`: the numbers from 0 in that shape, transposed.
Devices ReadIota(TokenStream& in) {
  const Location location = in.location();
  const Dims sizes = in.ReadIntegers('[', ']');
  const Dims all = AllDims(static_cast<int64_t>(sizes.size()));
  const Dims order = in.next().Is('(') && in.TakeIf("T") ? in.ReadIntegers('(', ')') : all;
  CountOf(in, location, sizes);
  Dims sorted = order;
  llvm::sort(sorted);
  if (sorted != all) in.FailAt(location, "T must list each dimension of ", sizes, " once");
  if (in.failed()) return {};
  const Dims strides = RowMajorStrides(sizes);
  std::vector<Axis> axes;
  for (const int64_t dim : order) axes.push_back({sizes[dim], strides[dim]});
  return Enumerate(axes);
}

DeviceGroups ReadIotaGroups(TokenStream& in) {
  const Location location = in.location();
  const Dims counts = in.ReadIntegers('[', ']');
  in.Expect('<');
  in.Expect('=');
  const Devices devices = ReadIota(in);
  if (counts.size() != 2 || CountOf(in, location, counts) != static_cast<int64_t>(devices.size()))
    in.FailAt(location, "expected groups times members to be ", devices.size(), ", found ", counts);
  if (in.failed()) return {};
  DeviceGroups groups;
  for (auto first = devices.begin(); first != devices.end(); first += counts[1])
    groups.emplace_back(first, first + counts[1]);
  return groups;
}

// `, device_ids=(3,1,2,0)` or `, device_ids=([2,2]T(1,0))`, if either is there.
Devices ReadMeshDevices(TokenStream& in, int64_t count) {
  if (!in.TakeIf(',')) return Enumerate({{count, 1}});
  const Location location = in.location();
  if (!in.TakeIf("device_ids")) in.FailExpecting("device_ids");
  in.Expect('=');
  Devices devices;
  if (in.next().Is('[')) {
    in.Expect('(');
    devices = ReadIota(in);
    in.Expect(')');
  } else {
    llvm::append_range(devices, in.ReadIntegers('(', ')'));
  }
  if (static_cast<int64_t>(devices.size()) != count)
    in.FailAt(location, "the mesh has ", count, " devices, but lists ", devices.size());
  return devices;
}

// `['x'=2,'y'=4] {'y'}`. A group spans the axes in braces. `'y':(1)2` is a part of one, of size 2,
// after major parts whose sizes multiply to 1.
DeviceGroups ReadMeshGroups(TokenStream& in) {
  const Location location = in.location();
  llvm::StringMap<size_t> numbers;
  Dims sizes;
  in.ReadList('[', ']', [&] {
    numbers[in.Take().text] = sizes.size();
    in.Expect('=');
    sizes.push_back(in.ReadInteger());
  });
  const int64_t count = CountOf(in, location, sizes);
  const Devices devices = ReadMeshDevices(in, count);
  if (in.failed()) return {};
  const Dims strides = RowMajorStrides(sizes);
  std::vector<Axis> spanned;
  in.ReadList('{', '}', [&] {
    const Token name = in.Take();
    const auto number = numbers.find(name.text);
    const int64_t whole = number != numbers.end() ? sizes[number->second] : 0;
    int64_t major = 1, size = whole;
    if (in.TakeIf(':')) {
      in.Expect('(');
      major = in.ReadInteger();
      in.Expect(')');
      size = in.ReadInteger();
    }
    if (whole < 1 || major < 1 || size < 1 || whole % major != 0 || whole / major % size != 0) {
      return in.FailAt(name.location, "the mesh gives no usable size for axis ",
                       message::Quoted{name.text});
    }
    if (size == 1) return;
    const Axis axis{size, strides[number->second] * (whole / major / size)};
    for (const Axis& other : spanned) {
      if (axis.stride % (other.stride * other.size) != 0 &&
          other.stride % (axis.stride * axis.size) != 0) {
        return in.FailAt(name.location, "axis ", message::Quoted{name.text}, " overlaps another");
      }
    }
    spanned.push_back(axis);
  });
  if (in.failed()) return {};
  const Devices offsets = Enumerate(spanned);
  DeviceGroups groups;
  for (int64_t first = 0; first < count; ++first) {
    if (llvm::any_of(spanned, [&](Axis axis) { return first / axis.stride % axis.size != 0; }))
      continue;
    Devices& group = groups.emplace_back();
    for (const int64_t offset : offsets) group.push_back(devices[first + offset]);
  }
  return groups;
}

// What stands between the braces of one array's sharding.
std::optional<Tiling> ReadTiling(TokenStream& in, const Shape& shape, int64_t ranks) {
  const Devices everyone = Enumerate({{ranks, 1}});
  if (in.TakeIf("replicated")) return Tiling{Dims(shape.rank(), 1), everyone};
  if (!in.TakeIf("devices")) return std::nullopt;
  in.Expect('=');
  Tiling tiling{in.ReadIntegers('[', ']'), {}};
  if (in.TakeIf('<')) {
    in.Expect('=');
    tiling.ranks = ReadIota(in);
  } else {
    do {
      tiling.ranks.push_back(in.ReadInteger());
    } while (in.TakeIf(','));
  }
  if (CountOf(in, in.location(), tiling.counts) != ranks) return std::nullopt;
  if (in.TakeIf("last_tile_dim_replicate") && !tiling.counts.empty()) tiling.counts.pop_back();
  Devices sorted = tiling.ranks;
  llvm::sort(sorted);
  const bool fits = sorted == everyone && tiling.counts.size() == shape.dims().size();
  return fits ? std::optional(tiling) : std::nullopt;
}

MaybeTilings ReadTilings(TokenStream& in, llvm::ArrayRef<Shape> arrays, int64_t ranks) {
  MaybeTilings tilings;
  const auto read_one = [&] {
    in.Expect('{');
    tilings.push_back(tilings.size() < arrays.size() ? ReadTiling(in, arrays[tilings.size()], ranks)
                                                     : std::nullopt);
    while (!in.AtEnd() && !in.TakeIf('}')) in.SkipGroup();
  };
  if (in.next().Is('{') || in.next().Is('}')) {
    in.ReadList('{', '}', read_one);
  } else {
    read_one();
  }
  return in.failed() || tilings.size() != arrays.size() ? MaybeTilings(arrays.size()) : tilings;
}

template <typename Numbers>
std::string Listed(const Numbers& numbers) {
  return llvm::join(llvm::map_range(numbers, [](int64_t each) { return std::to_string(each); }),
                    ",");
}

std::string PrintTiling(const std::optional<Tiling>& tiling) {
  if (!tiling) return "{unknown}";
  Dims counts = tiling->counts;
  counts.push_back(static_cast<int64_t>(tiling->ranks.size()) / Product(counts));
  return "{devices=[" + Listed(counts) + "]" + Listed(tiling->ranks) + " last_tile_dim_replicate}";
}

}  // namespace

DeviceGroups ReadReplicaGroups(TokenStream& in) {
  if (in.current().Is('[')) return ReadIotaGroups(in);
  if (in.TakeIf("mesh")) return ReadMeshGroups(in);
  DeviceGroups groups;
  in.ReadList('{', '}', [&] { llvm::append_range(groups.emplace_back(), in.ReadIntegers()); });
  return groups;
}

std::string PrintGroups(const DeviceGroups& groups) {
  const auto print = [](const Devices& group) { return "{" + Listed(group) + "}"; };
  return "{" + llvm::join(llvm::map_range(groups, print), ",") + "}";
}

MaybeTilings TilingsOf(llvm::StringRef sharding, const Shape& shape, int64_t ranks) {
  TokenStream in(sharding);
  return ReadTilings(in, shape.Leaves(), ranks);
}

Tilings ReadShardingsOption(llvm::StringRef text, const Module& module) {
  std::vector<Shape> arguments;
  for (const Instruction* parameter : module.entry->parameters)
    llvm::append_range(arguments, parameter->shape.Leaves());
  TokenStream in(text);
  Tilings tilings;
  in.Expect('{');
  tilings.arguments = ReadTilings(in, arguments, module.device_count);
  in.Expect(',');
  tilings.results = ReadTilings(in, module.entry->root->shape.Leaves(), module.device_count);
  return tilings;
}

std::string PrintShardingsOption(const Tilings& tilings) {
  const auto print = [](const MaybeTilings& each) {
    return "{" + llvm::join(llvm::map_range(each, PrintTiling), ", ") + "}";
  };
  return "{" + print(tilings.arguments) + ", " + print(tilings.results) + "}";
}

}  // namespace hlo2cpp::syntax
