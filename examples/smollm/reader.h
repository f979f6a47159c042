// The model, and how far it has read. Its cache of keys and values is its own state.
#ifndef HLO2CPP_EXAMPLES_SMOLLM_READER_H_
#define HLO2CPP_EXAMPLES_SMOLLM_READER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "smollm.h"

// Each function throws std::runtime_error if it fails.
class Reader {
 public:
  Reader(const std::string& folder, int threads)
      : model_((folder + "/model.safetensors").c_str(), threads) {
    Check(model_.status());
  }

  void Restart() { position_ = 0; }

  // Reads one or more tokens in one call, without scoring what follows.
  void Skim(const std::vector<int32_t>& tokens) {
    Check(model_.Prefill({.tokens = tokens, .position = Advance(tokens.size())}, {}));
  }

  // Reads one token, and returns the logit of each that could follow.
  const auto& Read(int32_t token) {
    Check(model_.Decode({.token = token, .position = Advance(1)}, *results_));
    return results_->logits;
  }

 private:
  int32_t Advance(size_t count) {
    if (position_ + count > static_cast<size_t>(smollm_state_info(SMOLLM_STATE_CACHE)->dims[3]))
      throw std::runtime_error("the text is longer than the model's context");
    position_ += count;
    return static_cast<int32_t>(position_ - count);
  }

  void Check(smollm::Status status) const {
    if (status != SMOLLM_OK) throw std::runtime_error(model_.error());
  }

  smollm::Model model_;
  size_t position_ = 0;
  std::unique_ptr<smollm::OwnedDecodeResults> results_ =
      std::make_unique<smollm::OwnedDecodeResults>();
};

#endif  // HLO2CPP_EXAMPLES_SMOLLM_READER_H_
