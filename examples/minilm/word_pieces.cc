#include "word_pieces.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr int kLongestWord = 100;  // In characters. BERT takes a longer one as unknown.

std::vector<std::string> ReadLines(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

bool StartsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::string FirstCharacter(std::string_view text) {
  if (text.empty()) return "";
  return {text.begin(), std::find_if(text.begin() + 1, text.end(), StartsCharacter)};
}

}  // namespace

WordPieces::WordPieces(const std::string& folder) {
  int64_t token = 0;
  for (const std::string& piece : ReadLines(folder + "/vocabulary.txt")) tokens_[piece] = token++;
  for (const std::string& line : ReadLines(folder + "/spellings.txt")) {
    const std::string character = FirstCharacter(line);
    spellings_[character] = line.substr(character.size());
  }
}

std::vector<int64_t> WordPieces::Encode(std::string_view text) const {
  std::vector<int64_t> tokens = {tokens_.at("[CLS]")};
  std::istringstream words(Normalize(text));
  for (std::string word; words >> word;) {
    const std::vector<int64_t> pieces = EncodeWord(word);
    tokens.insert(tokens.end(), pieces.begin(), pieces.end());
  }
  tokens.push_back(tokens_.at("[SEP]"));
  return tokens;
}

std::string WordPieces::Normalize(std::string_view text) const {
  std::string normal;
  while (!text.empty()) {
    const std::string character = FirstCharacter(text);
    const auto spelling = spellings_.find(character);
    normal += spelling == spellings_.end() ? character : spelling->second;
    text.remove_prefix(character.size());
  }
  return normal;
}

// Takes the longest piece that fits, again and again.
std::vector<int64_t> WordPieces::EncodeWord(const std::string& word) const {
  const int64_t unknown = tokens_.at("[UNK]");
  if (std::count_if(word.begin(), word.end(), StartsCharacter) > kLongestWord) return {unknown};
  std::vector<int64_t> pieces;
  for (size_t start = 0; start < word.size();) {
    const std::string mark = start == 0 ? "" : "##";
    size_t length = word.size() - start;
    while (length > 0 && tokens_.count(mark + word.substr(start, length)) == 0) --length;
    if (length == 0) return {unknown};
    pieces.push_back(tokens_.at(mark + word.substr(start, length)));
    start += length;
  }
  return pieces;
}
