// Finds a model's weights, by name, among the tensors of a checkpoint.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_FIND_WEIGHTS_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_FIND_WEIGHTS_H_

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "runtime/array_names.h"
#include "runtime/checkpoint/exact_conversion.h"
#include "runtime/checkpoint/safetensors.h"
#include "runtime/message.h"

namespace hlo2cpp::runtime {

// Weights come from other people's tools, so their file may name them otherwise, and hold more. A
// file of state with such differences is another model's.
enum class Contents { kWeights, kState };

inline const char* NounFor(Contents contents) {
  return contents == Contents::kState ? "state" : "weight";
}

// `Info` is the C interface's NAME_array_info.
template <typename Info>
class WeightFinder {
 public:
  // There is at least one weight.
  WeightFinder(const Tensor* tensors, size_t tensor_count, const Info* weights, size_t count,
               Message& message, Contents contents)
      : tensors_{tensors, tensors + tensor_count},
        weights_(weights),
        count_(count),
        message_(message),
        is_strict_(contents == Contents::kState),
        noun_(NounFor(contents)) {}

  // Sets a tensor for each weight, or else says what is wrong.
  bool Find(const Tensor** found) {
    std::fill_n(found, count_, nullptr);
    Spelling spelling;
    if (!is_strict_ && !ChooseSpelling(spelling)) return false;
    for (const Tensor& tensor : tensors_) {
      const size_t position = Position(tensor, spelling);
      if (position == count_) continue;
      if (IsAmbiguous(tensor, spelling, position)) return false;
      if (found[position] != nullptr) {
        message_ << "two tensors match the " << noun_ << " '" << weights_[position].name << "'";
        return false;
      }
      if (!Fits(tensor, weights_[position])) return false;
      found[position] = &tensor;
    }
    const auto missing = static_cast<size_t>(std::find(found, found + count_, nullptr) - found);
    if (missing < count_) ReportMissing(weights_[missing], spelling);
    return missing == count_ && !(is_strict_ && HasStranger());
  }

 private:
  // How all the names of the tensors differ from those of the weights, in their first words.
  struct Spelling {
    std::string_view omitted;  // Such as "params".
    std::string_view added;    // Such as "module".
  };

  struct Tensors {
    const Tensor *first, *last;

    const Tensor* begin() const { return first; }
    const Tensor* end() const { return last; }
  };

  // Of the first weight from `i` on that has its words, or `count_`.
  size_t NextMatch(const Tensor& tensor, const Spelling& spelling, size_t i) const {
    const std::string_view name = WithoutWords(spelling.added, tensor.name);
    if (!spelling.added.empty() && name.size() == tensor.name.size()) return count_;
    while (i < count_ && !HaveSameWords(WithoutWords(spelling.omitted, weights_[i].name), name))
      ++i;
    return i;
  }

  // Of the weight that it matches, by preference one of its very name, or `count_`.
  size_t Position(const Tensor& tensor, const Spelling& spelling) const {
    for (size_t i = 0; i < count_; ++i) {
      if (tensor.name == weights_[i].name) return i;
    }
    return NextMatch(tensor, spelling, 0);
  }

  bool IsAmbiguous(const Tensor& tensor, const Spelling& spelling, size_t position) {
    if (tensor.name == weights_[position].name) return false;
    const size_t other = NextMatch(tensor, spelling, position + 1);
    if (other == count_) return false;
    message_ << "the tensor '" << tensor.name << "' could be the " << noun_ << " '"
             << weights_[position].name << "' or '" << weights_[other].name << "'";
    return true;
  }

  // The one with which most match, and by preference one that adds nothing. Words are added only
  // where at most one is omitted, lest one part of a model be taken for another.
  bool ChooseSpelling(Spelling& best) {
    const std::string_view name = weights_[0].name;
    size_t most = 0;
    const auto consider = [&](const Spelling& spelling) {
      const auto matches = static_cast<size_t>(
          std::count_if(tensors_.begin(), tensors_.end(),
                        [&](const Tensor& tensor) { return Position(tensor, spelling) < count_; }));
      if (matches > most) best = spelling;
      most = std::max(most, matches);
      return matches >= count_;
    };
    std::string_view rest = name;
    do {
      if (consider({name.substr(0, name.size() - rest.size()), {}})) return true;
    } while (!TakeWord(rest).empty());

    rest = name;
    for (int omitted = 0; omitted <= 1 && most < count_; ++omitted, TakeWord(rest)) {
      std::string_view complete;
      for (const Tensor& tensor : tensors_) {
        const std::string_view added = WordsBefore(rest, tensor.name);
        if (added.empty() || !consider({name.substr(0, name.size() - rest.size()), added}))
          continue;
        if (!complete.empty() && !HaveSameWords(complete, added)) {
          message_ << "it has every " << noun_ << " twice, under '" << complete << "' and '"
                   << added << "'";
          return false;
        }
        complete = added;
      }
    }
    return true;
  }

  bool Fits(const Tensor& tensor, const Info& weight) {
    const auto conversion = ExactConversion::Between(tensor.type, weight.type);
    const bool has_shape =
        (conversion || tensor.type == weight.type) &&
        std::equal(tensor.dims, tensor.dims + tensor.rank, weight.dims, weight.dims + weight.rank);
    const size_t bytes = conversion
                             ? weight.bytes / conversion->to_bytes() * conversion->from_bytes()
                             : weight.bytes;
    if (has_shape && tensor.bytes == bytes) return true;
    message_ << "the tensor '" << tensor.name << "' ";
    if (has_shape) {
      message_ << "has " << tensor.bytes << " bytes of data, not " << bytes;
    } else {
      (message_ << "is ").Shape(tensor);
      (message_ << ", but the " << noun_ << " '" << weight.name << "' is ").Shape(weight);
    }
    return false;
  }

  bool HasStranger() {
    for (const Tensor& tensor : tensors_) {
      if (Position(tensor, {}) < count_) continue;
      message_ << "no " << noun_ << " has the name of the tensor '" << tensor.name << "'";
      return true;
    }
    return false;
  }

  void ReportMissing(const Info& weight, const Spelling& spelling) {
    message_ << "no tensor matches the " << noun_ << " '" << weight.name << "'";
    const char* separator = "; left over are '";
    for (const Tensor& tensor : tensors_) {
      if (Position(tensor, spelling) < count_) continue;
      message_ << separator << tensor.name << "'";
      separator = ", '";
    }
  }

  Tensors tensors_;
  const Info* weights_;
  size_t count_;
  Message& message_;
  bool is_strict_;
  const char* noun_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CHECKPOINT_FIND_WEIGHTS_H_
