// Reads the .safetensors format: the size of a JSON header, the header, and the data. A checkpoint
// that is cut into several such files, its shards, has an index of them in JSON.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_SAFETENSORS_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_SAFETENSORS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "runtime/checkpoint/json_scanner.h"
#include "runtime/system/paths.h"

namespace hlo2cpp::runtime {

// The format's name for each type that it shares with HLO, and HLO's.
inline constexpr std::pair<std::string_view, std::string_view> kSafetensorsTypes[] = {
    {"BOOL", "pred"},        {"I8", "s8"},   {"I16", "s16"},          {"I32", "s32"},
    {"I64", "s64"},          {"U8", "u8"},   {"U16", "u16"},          {"U32", "u32"},
    {"U64", "u64"},          {"F16", "f16"}, {"BF16", "bf16"},        {"F32", "f32"},
    {"F64", "f64"},          {"C64", "c64"}, {"F8_E4M3", "f8e4m3fn"}, {"F8_E5M2", "f8e5m2"},
    {"F8_E8M0", "f8e8m0fnu"}};

struct Tensor {
  static constexpr size_t kMaxRank = 64;

  std::string_view name;  // With its JSON escapes.
  std::string_view type;  // As HLO writes it, or else as the file does.
  size_t rank = 0;
  int64_t dims[kMaxRank] = {};
  size_t offset = 0;  // Its data lie within the file,
  size_t bytes = 0;   // but their size is yet to be compared with the shape's.
  size_t shard = 0;
};

class SafetensorsHeader {
 public:
  static constexpr size_t kSizeBytes = 8;

  // Where the tensors start in a file of `file_size` bytes, of which only the first kSizeBytes are
  // read. 0 if the header does not fit.
  static size_t DataOffset(const char* file, size_t file_size) {
    if (file_size <= kSizeBytes) return 0;
    uint64_t size = 0;
    for (size_t i = kSizeBytes; i-- > 0;) size = size << 8 | static_cast<uint8_t>(file[i]);
    return size <= file_size - kSizeBytes ? kSizeBytes + static_cast<size_t>(size) : 0;
  }

  // `start` is the file's, as far as its data, or at least into its header if that does not fit.
  SafetensorsHeader(std::string_view start, size_t file_size)
      : start_(start), file_size_(file_size) {}

  // Returns what is wrong with the file, or null.
  template <typename Visit>
  const char* ForEachTensor(const Visit& visit) const {
    if (file_size_ <= kSizeBytes || Json().Peek() != '{') return "it is not a .safetensors file";
    const size_t data_offset = DataOffset(start_.data(), file_size_);
    bool is_whole = data_offset > 0;
    JsonScanner json = Json();
    json.Object([&](std::string_view name) {
      if (name == kMetadata) return static_cast<void>(json.SkipValue());
      Tensor tensor = {name, {}};
      int64_t range[2] = {};
      if (!ReadTensor(json, tensor, range)) return;
      is_whole &= static_cast<uint64_t>(range[1]) <= file_size_ - data_offset;
      tensor.offset = data_offset + static_cast<size_t>(range[0]);
      tensor.bytes = static_cast<size_t>(range[1] - range[0]);
      if (is_whole) visit(tensor);
    });
    if (!is_whole) return "it is cut short";
    return json.has_failed() ? "its header is malformed" : nullptr;
  }

  // Visits each key of the metadata, and its text. Of tensors that share memory, safetensors'
  // save_model stores one, and there maps the others' names to its name.
  template <typename Visit>
  void ForEachNote(const Visit& visit) const {
    JsonScanner json = Json();
    json.Object([&](std::string_view name) {
      JsonScanner value(json.SkipValue());
      if (name != kMetadata) return;
      value.Object([&](std::string_view key) {
        value.Peek() == '"' ? visit(key, value.String()) : static_cast<void>(value.SkipValue());
      });
    });
  }

 private:
  static constexpr std::string_view kMetadata = "__metadata__";

  static std::string_view HloType(std::string_view dtype) {
    for (const auto& [theirs, ours] : kSafetensorsTypes) {
      if (dtype == theirs) return ours;
    }
    return dtype;
  }

  static bool ReadTensor(JsonScanner& json, Tensor& tensor, int64_t (&range)[2]) {
    bool has_shape = false, has_data = false;
    json.Object([&](std::string_view key) {
      if (key == "dtype") {
        tensor.type = HloType(json.String());
      } else if (key == "shape") {
        tensor.rank = json.Numbers(tensor.dims, Tensor::kMaxRank);
        has_shape = true;
      } else if (key == "data_offsets") {
        has_data = json.Numbers(range, 2) == 2 && range[0] <= range[1];
      } else {
        json.SkipValue();
      }
    });
    return json.Require(!json.has_failed() && !tensor.type.empty() && has_shape && has_data);
  }

  JsonScanner Json() const {
    const size_t end = DataOffset(start_.data(), file_size_);
    return JsonScanner(start_.substr(0, end > 0 ? end : start_.size()).substr(kSizeBytes));
  }

  std::string_view start_;
  size_t file_size_;
};

// Notepad starts a file so.
inline std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.substr(text.substr(0, 3) == "\xef\xbb\xbf" ? 3 : 0);
}

// Whether a file that starts so is an index. Text has no NUL, and the size of a header ends in one.
inline bool StartsLikeIndex(std::string_view start) {
  start = start.substr(0, SafetensorsHeader::kSizeBytes);
  return start.find('\0') == std::string_view::npos &&
         JsonScanner(WithoutByteOrderMark(start)).Peek() == '{';
}

// Visits the name of each tensor's shard, in the index's folder. Returns what is wrong, or null.
template <typename Visit>
const char* ForEachShard(std::string_view index, const Visit& visit) {
  bool has_shards = false, stays_in_folder = true;
  JsonScanner json(WithoutByteOrderMark(index));
  json.Object([&](std::string_view key) {
    if (key != "weight_map") return static_cast<void>(json.SkipValue());
    json.Object([&](std::string_view /*tensor*/) {
      const std::string_view shard = json.String();
      has_shards = true;
      stays_in_folder &= shard.find_first_of(kPathSeparators) == std::string_view::npos &&
                         shard.find('\\') == std::string_view::npos;
      if (stays_in_folder && !json.has_failed()) visit(shard);
    });
  });
  if (json.has_failed()) return "its JSON is malformed";
  if (!has_shards) return "it is JSON, but has no weight_map to name the shards of a checkpoint";
  return stays_in_folder ? nullptr : "the name of a shard has a slash or a backslash";
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CHECKPOINT_SAFETENSORS_H_
