// GPT-2's byte-pair encoding.
#ifndef HLO2CPP_EXAMPLES_GPT2_TOKENIZER_H_
#define HLO2CPP_EXAMPLES_GPT2_TOKENIZER_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

class Tokenizer {
 public:
  // The merges alone define the vocabulary: 256 bytes, a token for each merge, and the end of text.
  // Throws std::runtime_error if the file cannot be read.
  explicit Tokenizer(const std::string& merges_file);

  // Throws std::runtime_error unless the text is UTF-8.
  std::vector<int32_t> Encode(std::string_view text) const;
  // The bytes of a token, which may be part of a character.
  const std::string& Decode(int32_t token) const { return spellings_.at(token); }
  int32_t end_of_text() const { return static_cast<int32_t>(spellings_.size()) - 1; }

 private:
  std::vector<int32_t> EncodeWord(std::string_view word) const;

  std::vector<std::string> spellings_;
  std::map<char, int32_t> byte_tokens_;
  std::map<std::pair<int32_t, int32_t>, int32_t> merges_;
};

#endif  // HLO2CPP_EXAMPLES_GPT2_TOKENIZER_H_
