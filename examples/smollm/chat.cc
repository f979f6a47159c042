// Chats with SmolLM2, which always chooses the likeliest token. Each line of input is one turn.
#include <algorithm>
#include <cstdint>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "reader.h"
#include "tokenizer.h"

namespace {

// The one that the model's own chat template gives.
constexpr char kSystemPrompt[] =
    "You are a helpful AI assistant named SmolLM, trained by Hugging Face";
constexpr int kLongestReply = 400;  // In tokens. A small model can repeat itself for ever.

void Chat(const std::string& folder) {
  const Tokenizer tokenizer(folder, Tokenizer::Digits::kOneByOne);
  const int32_t start = tokenizer.Special("<|im_start|>"), end = tokenizer.Special("<|im_end|>");
  Reader reader(folder, /*threads=*/0);

  std::vector<int32_t> unread;
  const auto add = [&](int32_t marker, const std::string& text) {
    const std::vector<int32_t> tokens = tokenizer.Encode(text);
    unread.push_back(marker);
    unread.insert(unread.end(), tokens.begin(), tokens.end());
  };
  add(start, std::string("system\n") + kSystemPrompt);
  for (std::string line; std::cerr << "> " && std::getline(std::cin, line);) {
    add(end, "\n");
    add(start, "user\n" + line);
    add(end, "\n");
    add(start, "assistant\n");
    reader.Skim({unread.begin(), unread.end() - 1});
    int32_t token = unread.back();
    for (int length = 0;; ++length) {
      const auto& logits = reader.Read(token);
      token = static_cast<int32_t>(std::max_element(logits.begin(), logits.end()) - logits.begin());
      if (token == end || length == kLongestReply) break;
      std::cout << tokenizer.Decode(token) << std::flush;
    }
    std::cout << '\n' << std::flush;
    unread.clear();
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: chat FOLDER\n";
    return 2;
  }
  try {
    Chat(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
