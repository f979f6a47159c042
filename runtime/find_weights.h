// Finds a model's weights, by name, in the bytes of a .safetensors file.
#ifndef HLO2CPP_RUNTIME_FIND_WEIGHTS_H_
#define HLO2CPP_RUNTIME_FIND_WEIGHTS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/array_names.h"
#include "runtime/message.h"
#include "runtime/safetensors.h"

namespace hlo2cpp::runtime {

// `Info` is the C interface's NAME_array_info. The file may hold other tensors too.
template <typename Info>
class WeightFinder {
 public:
  // There is at least one weight. Messages call each a `noun`.
  WeightFinder(std::string_view file, const Info* weights, size_t count, Message& message,
               const char* noun = "weight")
      : file_(file), weights_(weights), count_(count), message_(message), noun_(noun) {}

  // Sets a pointer for each weight, or else says what is wrong.
  bool Find(const void** pointers) {
    std::fill_n(pointers, count_, nullptr);
    const std::string_view prefix = OmittedPrefix();
    SafetensorsReader reader(file_);
    for (Tensor tensor; reader.Next(tensor);) {
      const size_t position = Position(tensor, prefix);
      if (position == count_) continue;
      if (IsAmbiguous(tensor, prefix, position)) return false;
      if (pointers[position] != nullptr) {
        message_ << "two tensors match the " << noun_ << " '" << weights_[position].name << "'";
        return false;
      }
      if (!Fits(tensor, weights_[position])) return false;
      pointers[position] = tensor.data.data();
    }
    if (reader.error() != nullptr) {
      message_ << reader.error();
      return false;
    }
    const auto missing =
        static_cast<size_t>(std::find(pointers, pointers + count_, nullptr) - pointers);
    if (missing < count_) ReportMissing(weights_[missing], prefix);
    return missing == count_;
  }

 private:
  // Of the first weight from `i` on that has its words, or `count_`.
  size_t NextMatch(const Tensor& tensor, std::string_view prefix, size_t i) const {
    while (i < count_ && !HaveSameWords(WithoutWords(prefix, weights_[i].name), tensor.name)) ++i;
    return i;
  }

  // Of the weight that it matches, by preference one of its very name, or `count_`.
  size_t Position(const Tensor& tensor, std::string_view prefix) const {
    for (size_t i = 0; i < count_; ++i) {
      if (tensor.name == weights_[i].name) return i;
    }
    return NextMatch(tensor, prefix, 0);
  }

  bool IsAmbiguous(const Tensor& tensor, std::string_view prefix, size_t position) {
    if (tensor.name == weights_[position].name) return false;
    const size_t other = NextMatch(tensor, prefix, position + 1);
    if (other == count_) return false;
    message_ << "the tensor '" << tensor.name << "' could be the " << noun_ << " '"
             << weights_[position].name << "' or '" << weights_[other].name << "'";
    return true;
  }

  size_t CountMatches(std::string_view prefix) const {
    size_t matches = 0;
    SafetensorsReader reader(file_);
    for (Tensor tensor; reader.Next(tensor);) matches += Position(tensor, prefix) < count_ ? 1 : 0;
    return matches;
  }

  // The first words, such as "params", that the file's names leave out: those with which most
  // match.
  std::string_view OmittedPrefix() const {
    const std::string_view name = weights_[0].name;
    std::string_view best;
    size_t most = 0;
    std::string_view rest = name;
    do {
      const std::string_view prefix = name.substr(0, name.size() - rest.size());
      const size_t matches = CountMatches(prefix);
      if (matches > most) best = prefix;
      most = std::max(most, matches);
    } while (most < count_ && !TakeWord(rest).empty());
    return best;
  }

  bool Fits(const Tensor& tensor, const Info& weight) {
    const bool has_shape =
        tensor.type == weight.type &&
        std::equal(tensor.dims, tensor.dims + tensor.rank, weight.dims, weight.dims + weight.rank);
    const bool has_size = tensor.data.size() == weight.bytes;
    if (has_shape && has_size && IsAligned(tensor)) return true;
    message_ << "the tensor '" << tensor.name << "' ";
    if (!has_shape) {
      message_ << "is ";
      message_.Shape(tensor);
      message_ << ", but the " << noun_ << " '" << weight.name << "' is ";
      message_.Shape(weight);
    } else if (!has_size) {
      message_ << "has " << tensor.data.size() << " bytes of data, not " << weight.bytes;
    } else {
      message_ << "is not aligned to its elements; save it again with the safetensors package";
    }
    return false;
  }

  static bool IsAligned(const Tensor& tensor) {
    if (tensor.data.empty()) return true;
    size_t alignment = tensor.data.size() / (tensor.type == "c64" ? 2 : 1);
    for (size_t i = 0; i < tensor.rank; ++i) alignment /= static_cast<size_t>(tensor.dims[i]);
    return reinterpret_cast<uintptr_t>(tensor.data.data()) % alignment == 0;
  }

  void ReportMissing(const Info& weight, std::string_view prefix) {
    message_ << "no tensor matches the " << noun_ << " '" << weight.name << "'";
    const char* separator = "; left over are '";
    SafetensorsReader reader(file_);
    for (Tensor tensor; reader.Next(tensor);) {
      if (Position(tensor, prefix) < count_) continue;
      message_ << separator << tensor.name << "'";
      separator = ", '";
    }
  }

  std::string_view file_;
  const Info* weights_;
  size_t count_;
  Message& message_;
  const char* noun_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_FIND_WEIGHTS_H_
