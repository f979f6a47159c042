// WordPiece, the tokenizer of BERT.
#ifndef HLO2CPP_EXAMPLES_MINILM_WORD_PIECES_H_
#define HLO2CPP_EXAMPLES_MINILM_WORD_PIECES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

class WordPieces {
 public:
  // Reads the folder's vocabulary.txt and spellings.txt. Throws std::runtime_error if it cannot.
  explicit WordPieces(const std::string& folder);

  // The tokens of a text in UTF-8, between those that mark its start and its end.
  std::vector<int64_t> Encode(std::string_view text) const;

 private:
  std::string Normalize(std::string_view text) const;
  std::vector<int64_t> EncodeWord(const std::string& word) const;

  std::unordered_map<std::string, int64_t> tokens_;
  std::unordered_map<std::string, std::string> spellings_;  // Of the characters that change.
};

#endif  // HLO2CPP_EXAMPLES_MINILM_WORD_PIECES_H_
