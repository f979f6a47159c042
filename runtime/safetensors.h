// Reads the .safetensors format in place: the size of a JSON header, the header, and the data.
// It allocates nothing, and trusts no byte.
#ifndef HLO2CPP_RUNTIME_SAFETENSORS_H_
#define HLO2CPP_RUNTIME_SAFETENSORS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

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
  std::string_view data;  // Within the file. Its size is yet to be compared with the shape's.
};

class SafetensorsReader {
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

  explicit SafetensorsReader(std::string_view file) {
    if (!Require(file.size() > kSizeBytes, kNotSafetensors)) return;
    header_ = file.substr(kSizeBytes);
    if (!Require(Peek() == '{', kNotSafetensors)) return;
    const size_t data_offset = DataOffset(file.data(), file.size());
    if (!Require(data_offset > 0, kCutShort)) return;
    header_ = file.substr(kSizeBytes, data_offset - kSizeBytes);
    data_ = file.substr(data_offset);
    is_at_end_ = !Open('{', '}');
  }

  // Null unless the file is damaged, as far as it has been read.
  const char* error() const { return error_; }

  // False after the last tensor, or on an error.
  bool Next(Tensor& tensor) {
    for (bool is_metadata = true; is_metadata;) {
      if (is_at_end_) return false;
      tensor.name = Key();
      is_metadata = tensor.name == "__metadata__";
      is_metadata ? SkipValue() : ReadTensor(tensor);
      is_at_end_ = !Continue('}');
    }
    return error_ == nullptr;
  }

 private:
  static constexpr const char* kNotSafetensors = "it is not a .safetensors file";
  static constexpr const char* kCutShort = "it is cut short";

  static std::string_view HloType(std::string_view dtype) {
    for (const auto& [theirs, ours] : kSafetensorsTypes) {
      if (dtype == theirs) return ours;
    }
    return dtype;
  }

  void ReadTensor(Tensor& tensor) {
    bool has_type = false, has_shape = false, has_data = false;
    for (bool more = Open('{', '}'); more; more = Continue('}')) {
      const std::string_view key = Key();
      if (key == "dtype") {
        tensor.type = HloType(String());
        has_type = true;
      } else if (key == "shape") {
        tensor.rank = Numbers(tensor.dims, Tensor::kMaxRank);
        has_shape = true;
      } else if (key == "data_offsets") {
        tensor.data = Data();
        has_data = true;
      } else {
        SkipValue();
      }
    }
    Require(has_type && has_shape && has_data);
  }

  std::string_view Data() {
    int64_t range[2] = {};
    const size_t count = Numbers(range, 2);
    if (!Require(count == 2 && range[0] <= range[1]) ||
        !Require(static_cast<uint64_t>(range[1]) <= data_.size(), kCutShort)) {
      return {};
    }
    return data_.substr(static_cast<size_t>(range[0]), static_cast<size_t>(range[1] - range[0]));
  }

  // The rest reads JSON. The first error empties the header, which ends every loop.

  bool Require(bool holds, const char* error = "its header is malformed") {
    if (holds) return true;
    if (error_ == nullptr) error_ = error;
    header_ = {};
    return false;
  }

  // The next character that is not white space, or NUL.
  char Peek() {
    const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
    while (!header_.empty() && is_space(header_[0])) header_.remove_prefix(1);
    return header_.empty() ? '\0' : header_[0];
  }

  bool Take(char c) {
    if (Peek() != c) return false;
    header_.remove_prefix(1);
    return true;
  }

  // Both return whether an element of the array or object follows.
  bool Open(char opening, char closing) { return Require(Take(opening)) && !Take(closing); }
  bool Continue(char closing) { return !Take(closing) && Require(Take(',')); }

  std::string_view String() {
    if (!Require(Take('"'))) return {};
    size_t size = 0;
    while (size < header_.size() && header_[size] != '"') size += header_[size] == '\\' ? 2 : 1;
    if (!Require(size < header_.size())) return {};
    const std::string_view text = header_.substr(0, size);
    header_.remove_prefix(size + 1);
    return text;
  }

  std::string_view Key() {
    const std::string_view key = String();
    Require(Take(':'));
    return key;
  }

  int64_t Number() {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    Require(is_digit(Peek()));
    int64_t number = 0;
    while (!header_.empty() && is_digit(header_[0]) && Require(number < INT64_MAX / 10)) {
      number = 10 * number + (header_[0] - '0');
      header_.remove_prefix(1);
    }
    return number;
  }

  // Returns how many there were.
  size_t Numbers(int64_t* numbers, size_t capacity) {
    size_t count = 0;
    for (bool more = Open('[', ']'); more && Require(count < capacity); more = Continue(']')) {
      numbers[count++] = Number();
    }
    return count;
  }

  // Goes to the comma or the bracket that ends it.
  void SkipValue() {
    size_t depth = 0;
    for (char c = Peek(); Require(c != '\0'); c = Peek()) {
      const bool closes = c == '}' || c == ']';
      if (depth == 0 && (closes || c == ',')) return;
      if (c == '{' || c == '[') ++depth;
      if (closes) --depth;
      c == '"' ? static_cast<void>(String()) : header_.remove_prefix(1);
    }
  }

  std::string_view header_;  // What is yet to be read.
  std::string_view data_;
  bool is_at_end_ = true;
  const char* error_ = nullptr;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SAFETENSORS_H_
