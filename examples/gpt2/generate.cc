// Continues a prompt with GPT-2, always choosing the likeliest token.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "gpt2.h"
#include "tokenizer.h"

namespace {

constexpr char kUsage[] =
    "Usage: generate FOLDER PROMPT [TOKENS [THREADS]]\n"
    "Adds up to TOKENS tokens (40), with THREADS threads (0, which is one per core).\n";

class Decoder {
 public:
  Decoder(const std::string& weights_file, int threads) : model_(weights_file.c_str(), threads) {
    if (model_.status() != GPT2_OK) throw std::runtime_error(model_.error());
  }

  static size_t context() { return gpt2_arg_info(GPT2_ARG_CACHE)->dims[3]; }

  // Takes the text's next token, and returns the likeliest one to follow it.
  int32_t Step(int32_t token) {
    // The cache is both an argument and a result, so it is updated in place.
    const gpt2::Status status =
        model_.Run({.token = token, .position = position_++, .cache = cache_},
                   {.cache = cache_, .logits = logits_});
    if (status != GPT2_OK) throw std::runtime_error(gpt2_status_message(status));
    return static_cast<int32_t>(std::max_element(logits_.begin(), logits_.end()) - logits_.begin());
  }

 private:
  static std::vector<float> BufferFor(size_t result) {
    return std::vector<float>(gpt2_result_info(result)->bytes / sizeof(float));
  }

  gpt2::Model model_;
  int32_t position_ = 0;
  std::vector<float> cache_ = BufferFor(GPT2_RESULT_CACHE);
  std::vector<float> logits_ = BufferFor(GPT2_RESULT_LOGITS);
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
  const Tokenizer tokenizer(folder + "/merges.txt");
  std::vector<int32_t> tokens = tokenizer.Encode(prompt);
  if (tokens.empty()) tokens.push_back(tokenizer.end_of_text());
  if (tokens.size() + limit > Decoder::context()) {
    throw std::runtime_error("the prompt and its continuation must fit in " +
                             std::to_string(Decoder::context()) + " tokens");
  }
  Decoder decoder(folder + "/gpt2.safetensors", threads);
  std::cout << prompt << std::flush;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) decoder.Step(tokens[i]);

  const auto start = std::chrono::steady_clock::now();
  size_t added = 0;
  while (added < limit) {
    tokens.push_back(decoder.Step(tokens.back()));
    ++added;
    if (tokens.back() == tokenizer.end_of_text()) break;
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
