// Embeds sentences with MiniLM. One build serves every length, and a short sentence costs less.
#include <cstdint>
#include <exception>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "minilm.h"
#include "word_pieces.h"

namespace {

constexpr char kUsage[] =
    "Usage: embed FOLDER [SENTENCE...]\n"
    "Says how alike each sentence is to the first, from -1 to 1. Given none, it prints the\n"
    "embedding of each line of its input.\n";

class Embedder {
 public:
  explicit Embedder(const std::string& folder)
      : tokenizer_(folder), model_((folder + "/minilm.safetensors").c_str(), /*threads=*/0) {
    Check(model_.status());
  }

  // Reads only the start of a sentence that has more tokens than the model has positions.
  std::vector<float> Embed(const std::string& sentence) {
    std::vector<int64_t> tokens = tokenizer_.Encode(sentence);
    if (tokens.size() > MINILM_BOUND_LENGTH)
      tokens.erase(tokens.begin() + MINILM_BOUND_LENGTH - 1, tokens.end() - 1);
    minilm::OwnedResults results;
    Check(model_.Run({tokens}, results));  // It takes the length from the vector.
    return {results.embedding.begin(), results.embedding.end()};
  }

 private:
  void Check(minilm::Status status) const {
    if (status != MINILM_OK) throw std::runtime_error(model_.error());
  }

  WordPieces tokenizer_;
  minilm::Model model_;
};

void PrintEmbeddings(Embedder& embedder) {
  for (std::string line; std::getline(std::cin, line);) {
    for (const float number : embedder.Embed(line)) std::cout << number << ' ';
    std::cout << '\n';
  }
}

void PrintLikenesses(Embedder& embedder, const std::vector<std::string>& sentences) {
  const std::vector<float> first = embedder.Embed(sentences.front());
  for (const std::string& sentence : sentences) {
    const std::vector<float> other = embedder.Embed(sentence);
    const float cosine = std::inner_product(first.begin(), first.end(), other.begin(), 0.0F);
    std::cout << std::fixed << std::setprecision(2) << std::setw(5) << cosine << "  " << sentence
              << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << kUsage;
    return 2;
  }
  try {
    Embedder embedder(argv[1]);
    if (argc == 2) PrintEmbeddings(embedder);
    if (argc > 2) PrintLikenesses(embedder, {argv + 2, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
