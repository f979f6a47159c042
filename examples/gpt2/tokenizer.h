// Byte-pair encoding, as GPT-2 and many later models have it.
#ifndef HLO2CPP_EXAMPLES_GPT2_TOKENIZER_H_
#define HLO2CPP_EXAMPLES_GPT2_TOKENIZER_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

class Tokenizer {
 public:
  enum class Digits : uint8_t { kInRuns, kOneByOne };

  // Reads the folder's merges.txt, and its vocabulary.txt, which has a token on each line. Throws
  // std::runtime_error if it cannot.
  Tokenizer(const std::string& folder, Digits digits);

  // Throws std::runtime_error unless the text is UTF-8.
  std::vector<int32_t> Encode(std::string_view text) const;
  // The bytes of a token, which may be part of a character.
  const std::string& Decode(int32_t token) const { return spellings_.at(token); }
  // A token that no text encodes to, such as "<|endoftext|>".
  int32_t Special(const std::string& name) const { return written_.at(name); }

 private:
  struct Merge {
    size_t rank;  // The lowest applies first.
    int32_t token;
  };

  std::vector<int32_t> EncodeWord(std::string_view word) const;

  Digits digits_;
  std::vector<std::string> spellings_;
  std::unordered_map<std::string, int32_t> written_;  // As the files write them.
  std::map<std::pair<int32_t, int32_t>, Merge> merges_;
};

#endif  // HLO2CPP_EXAMPLES_GPT2_TOKENIZER_H_
