// Measures the model on one thread, in the ways of llama.cpp's own tools.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <exception>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "reader.h"
#include "tokenizer.h"

namespace {

constexpr char kUsage[] =
    "Usage: measure FOLDER [TEXT]\n"
    "Prints the tokens a second of prefill and of decoding, or else the perplexity of a text.\n";
constexpr int kPrompt = 512, kReply = 128;

template <typename Work>
double TokensASecond(Reader& reader, int tokens, const Work& work) {
  reader.Restart();
  const auto start = std::chrono::steady_clock::now();
  work();
  return tokens / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void PrintSpeeds(Reader& reader) {
  const std::vector<int32_t> prompt(kPrompt, 100);
  reader.Skim({100});  // The first call of each function touches its memory.
  reader.Read(100);
  std::cout << TokensASecond(reader, kPrompt, [&] {
    reader.Skim(prompt);
  }) << ' ' << TokensASecond(reader, kReply, [&] {
    for (int i = 0; i < kReply; ++i) reader.Read(100 + i);
  }) << '\n';
}

// The text is cut into prompts, and the second half of each is scored.
double Perplexity(Reader& reader, const std::vector<int32_t>& tokens) {
  if (tokens.size() < kPrompt) throw std::runtime_error("the text is shorter than one prompt");
  double surprise = 0, count = 0;
  for (auto first = tokens.begin(); tokens.end() - first >= kPrompt; first += kPrompt) {
    reader.Restart();
    reader.Skim({first, first + kPrompt / 2});
    for (int i = kPrompt / 2; i + 1 < kPrompt; ++i, ++count) {
      const auto& logits = reader.Read(first[i]);
      const double most = *std::max_element(logits.begin(), logits.end());
      double total = 0;
      for (const float logit : logits) total += std::exp(logit - most);
      surprise += std::log(total) + most - logits[first[i + 1]];
    }
  }
  return std::exp(surprise / count);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    std::cerr << kUsage;
    return 2;
  }
  try {
    Reader reader(argv[1], /*threads=*/1);
    if (argc == 2) {
      PrintSpeeds(reader);
      return 0;
    }
    std::ifstream file(argv[2]);
    if (!file) throw std::runtime_error(std::string("cannot read ") + argv[2]);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const Tokenizer tokenizer(argv[1], Tokenizer::Digits::kOneByOne);
    std::cout << Perplexity(reader, tokenizer.Encode(text)) << '\n';
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
