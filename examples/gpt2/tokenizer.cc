#include "tokenizer.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <fstream>
#include <memory>
#include <stdexcept>

namespace {

// No token spans two of these: a contraction, a run of one kind of character, or spaces.
constexpr char kWord[] = R"('(?:[dmst]|ll|re|ve)| ?(?:\pL+|\pN+|[^\s\pL\pN]+)|\s+(?!\S)|\s+)";
constexpr char kDigitOrRest[] = R"(\pN|\PN+)";

std::vector<std::string_view> Split(std::string_view text, const char* expression) {
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  const std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> pattern(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression), PCRE2_ZERO_TERMINATED,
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

// The files write a visible byte as its Latin-1 character, and the others as those from 256 on.
std::string Written(char byte) {
  const auto is_visible = [](int code) {
    return (code > ' ' && code < 0x7F) || (code > 0xA0 && code != 0xAD);
  };
  const int value = static_cast<unsigned char>(byte);
  int code = is_visible(value) ? value : 256;
  for (int lower = 0; lower < value && !is_visible(value); ++lower)
    code += is_visible(lower) ? 0 : 1;
  if (code < 0x80) return {static_cast<char>(code)};
  return {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
}

std::ifstream Open(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  return file;
}

}  // namespace

Tokenizer::Tokenizer(const std::string& folder, Digits digits) : digits_(digits) {
  std::unordered_map<std::string, char> bytes;
  for (int byte = 0; byte < 256; ++byte)
    bytes[Written(static_cast<char>(byte))] = static_cast<char>(byte);
  std::ifstream vocabulary = Open(folder + "/vocabulary.txt");
  for (std::string token; vocabulary >> token;) {
    written_[token] = static_cast<int32_t>(spellings_.size());
    std::string& spelling = spellings_.emplace_back();
    for (size_t i = 0, size = 0; i < token.size(); i += size) {
      size = static_cast<unsigned char>(token[i]) < 0x80 ? 1 : 2;
      spelling += bytes.at(token.substr(i, size));
    }
  }

  std::ifstream merges = Open(folder + "/merges.txt");
  std::string version;
  std::getline(merges, version);
  for (std::string left, right; merges >> left >> right;) {
    if (written_.count(left) + written_.count(right) + written_.count(left + right) != 3)
      throw std::runtime_error(folder + "/merges.txt has a token that the vocabulary lacks");
    merges_.insert({{written_[left], written_[right]}, {merges_.size(), written_[left + right]}});
  }
}

std::vector<int32_t> Tokenizer::Encode(std::string_view text) const {
  std::vector<int32_t> tokens;
  for (const std::string_view piece :
       digits_ == Digits::kOneByOne ? Split(text, kDigitOrRest) : std::vector{text}) {
    for (const std::string_view word : Split(piece, kWord)) {
      const std::vector<int32_t> part = EncodeWord(word);
      tokens.insert(tokens.end(), part.begin(), part.end());
    }
  }
  return tokens;
}

std::vector<int32_t> Tokenizer::EncodeWord(std::string_view word) const {
  std::vector<int32_t> tokens;
  for (const char byte : word) {
    // A vocabulary may lack the bytes that its texts never had.
    const auto token = written_.find(Written(byte));
    if (token != written_.end()) tokens.push_back(token->second);
  }
  while (true) {
    Merge earliest{merges_.size(), 0};
    size_t place = 0;
    for (size_t left = 0; left + 1 < tokens.size(); ++left) {
      const auto merge = merges_.find({tokens[left], tokens[left + 1]});
      if (merge != merges_.end() && merge->second.rank < earliest.rank) {
        earliest = merge->second;
        place = left;
      }
    }
    if (earliest.rank == merges_.size()) return tokens;
    tokens[place] = earliest.token;
    tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(place) + 1);
  }
}
