#include "tokenizer.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <fstream>
#include <memory>
#include <stdexcept>
#include <unordered_map>

namespace {

// No token spans two of these: a contraction, a run of one kind of character, or spaces.
constexpr char kWord[] = R"('(?:[dmst]|ll|re|ve)| ?(?:\pL+|\pN+|[^\s\pL\pN]+)|\s+(?!\S)|\s+)";

std::vector<std::string_view> SplitIntoWords(std::string_view text) {
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  const std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> pattern(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(kWord), PCRE2_ZERO_TERMINATED,
                    PCRE2_UTF | PCRE2_UCP | PCRE2_ANCHORED, &error, &error_offset, nullptr),
      pcre2_code_free);
  if (!pattern) throw std::runtime_error("PCRE2 was built without Unicode");
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);

  std::vector<std::string_view> words;
  for (; !text.empty(); text.remove_prefix(words.back().size())) {
    if (pcre2_match(pattern.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0, 0,
                    match.get(), nullptr) < 0) {
      throw std::runtime_error("the prompt is not UTF-8");
    }
    words.push_back(text.substr(0, pcre2_get_ovector_pointer(match.get())[1]));
  }
  return words;
}

bool IsVisibleInLatin1(int byte) {
  return (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
}

// For characters of at most two bytes.
std::string Utf8(int code) {
  if (code < 0x80) return {static_cast<char>(code)};
  return {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
}

}  // namespace

Tokenizer::Tokenizer(const std::string& merges_file) {
  // The file writes a visible byte as itself, and the others as the characters from 256 on.
  std::unordered_map<std::string, int32_t> written;
  int next_stand_in = 256;
  for (const bool visible : {true, false}) {
    for (int byte = 0; byte < 256; ++byte) {
      if (IsVisibleInLatin1(byte) != visible) continue;
      const auto token = static_cast<int32_t>(spellings_.size());
      written[Utf8(visible ? byte : next_stand_in++)] = token;
      byte_tokens_[static_cast<char>(byte)] = token;
      spellings_.emplace_back(1, static_cast<char>(byte));
    }
  }

  std::ifstream file(merges_file);
  std::string version;
  if (!std::getline(file, version)) throw std::runtime_error("cannot read " + merges_file);
  for (std::string left, right; file >> left >> right;) {
    if (written.count(left) == 0 || written.count(right) == 0) {
      throw std::runtime_error(merges_file + " merges a token that it has not defined");
    }
    const auto token = static_cast<int32_t>(spellings_.size());
    merges_[{written[left], written[right]}] = token;
    spellings_.push_back(spellings_[written[left]] + spellings_[written[right]]);
    written[left + right] = token;
  }
  spellings_.emplace_back("<|endoftext|>");
}

std::vector<int32_t> Tokenizer::Encode(std::string_view text) const {
  std::vector<int32_t> tokens;
  for (const std::string_view word : SplitIntoWords(text)) {
    const std::vector<int32_t> part = EncodeWord(word);
    tokens.insert(tokens.end(), part.begin(), part.end());
  }
  return tokens;
}

std::vector<int32_t> Tokenizer::EncodeWord(std::string_view word) const {
  std::vector<int32_t> tokens;
  for (const char byte : word) tokens.push_back(byte_tokens_.at(byte));
  // Merges apply in the order of the file, which is that of their tokens.
  while (true) {
    int32_t earliest = end_of_text();
    auto place = tokens.end();
    for (auto left = tokens.begin(); left + 1 < tokens.end(); ++left) {
      const auto merge = merges_.find({left[0], left[1]});
      if (merge != merges_.end() && merge->second < earliest) {
        earliest = merge->second;
        place = left;
      }
    }
    if (place == tokens.end()) return tokens;
    *place = earliest;
    tokens.erase(place + 1);
  }
}
