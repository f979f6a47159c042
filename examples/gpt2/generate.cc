// Continues a prompt with GPT-2, always choosing the likeliest token.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "gpt2.h"
#include "tokenizer.h"

namespace {

constexpr char kUsage[] =
    "Usage: generate FOLDER PROMPT [TOKENS [THREADS]]\n"
    "Adds up to TOKENS tokens (40), with THREADS threads (0, which is one per core).\n";

// The cache of keys and values is the model's own state.
class Decoder {
 public:
  Decoder(const std::string& weights_file, int threads) : model_(weights_file.c_str(), threads) {
    Check(model_.status());
  }

  static size_t context() { return gpt2_state_info(GPT2_STATE_CACHE)->dims[3]; }

  // Reads the start of a text in one call, which takes its length from the tokens.
  void Prefill(const int32_t* tokens, size_t count) {
    if (count > 0) Check(model_.Prefill({.tokens = {tokens, count}, .position = 0}, {}));
    position_ = static_cast<int32_t>(count);
  }

  // Takes the text's next token, and returns the likeliest one to follow it.
  int32_t Step(int32_t token) {
    Check(model_.Decode({.token = token, .position = position_++}, *results_));
    const auto& logits = results_->logits;
    return static_cast<int32_t>(std::max_element(logits.begin(), logits.end()) - logits.begin());
  }

 private:
  void Check(gpt2::Status status) const {
    if (status != GPT2_OK) throw std::runtime_error(model_.error());
  }

  gpt2::Model model_;
  int32_t position_ = 0;
  std::unique_ptr<gpt2::OwnedDecodeResults> results_ = std::make_unique<gpt2::OwnedDecodeResults>();
};

int ParseCount(const std::string& text) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || *end != '\0' || count < 0) {
    throw std::runtime_error("'" + text + "' is not a count");
  }
  return count;
}

void Generate(const std::string& folder, const std::string& prompt, size_t limit, int threads) {
  const Tokenizer tokenizer(folder, Tokenizer::Digits::kInRuns);
  const int32_t end_of_text = tokenizer.Special("<|endoftext|>");
  std::vector<int32_t> tokens = tokenizer.Encode(prompt);
  if (tokens.empty()) tokens.push_back(end_of_text);
  if (tokens.size() + limit > Decoder::context()) {
    throw std::runtime_error("the prompt and its continuation must fit in " +
                             std::to_string(Decoder::context()) + " tokens");
  }
  Decoder decoder(folder + "/gpt2.safetensors", threads);
  std::cout << prompt << std::flush;
  decoder.Prefill(tokens.data(), tokens.size() - 1);

  const auto start = std::chrono::steady_clock::now();
  size_t added = 0;
  while (added < limit) {
    tokens.push_back(decoder.Step(tokens.back()));
    ++added;
    if (tokens.back() == end_of_text) break;
    std::cout << tokenizer.Decode(tokens.back()) << std::flush;
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::cout << '\n';
  std::cerr << "tokens:";
  for (const int32_t token : tokens) std::cerr << ' ' << token;
  std::cerr << "\ntokens a second: " << static_cast<double>(added) / elapsed.count() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3 || argc > 5) {
    std::cerr << kUsage;
    return 2;
  }
  try {
    Generate(argv[1], argv[2], argc > 3 ? ParseCount(argv[3]) : 40,
             argc > 4 ? ParseCount(argv[4]) : 0);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
