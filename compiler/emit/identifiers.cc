#include "compiler/emit/identifiers.h"

#include <algorithm>

#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace hlo2cpp {
namespace {

constexpr size_t kLongestComment = 200;

constexpr llvm::StringLiteral kReservedWords =
    // Keywords of C and C++.
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await "
    "co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "contract_assert decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if import inline int long module mutable namespace new "
    "noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true try typedef typeid typename "
    "typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq "
    // Macros of the C library and POSIX.
    "alloca assert complex d_fileno errno h_addr h_errno imaginary math_errhandling noreturn "
    "offsetof s6_addr sa_handler sa_sigaction sched_priority setjmp si_addr si_band si_fd si_int "
    "si_pid si_ptr si_status si_uid si_value st_atime st_ctime st_mtime stderr stdin stdout "
    "va_arg va_copy va_end va_start "
    // Macros of compilers and platforms.
    "cdecl far hyper i386 interface linux mips near pascal pixel powerpc small sparc sun unix "
    "vector "
    // Namespaces.
    "hn hwy rt std";

std::string SnakeCase(llvm::StringRef text, size_t longest) {
  std::string result;
  char previous = '_';
  for (const char c : text) {
    const bool follows_lower_case = previous >= 'a' && previous <= 'z';
    const bool starts_word =
        !llvm::isAlnum(previous) || (follows_lower_case && c != llvm::toLower(c));
    previous = c;
    if (!llvm::isAlnum(c)) continue;
    if (starts_word && !result.empty()) result += '_';
    result += llvm::toLower(c);
    if (result.size() >= longest) break;
  }
  if (result.empty() || llvm::isDigit(result.front())) result.insert(0, "v");
  return result;
}

}  // namespace

std::string Identifiers::Claim(llvm::StringRef wanted) {
  const std::string stem = SnakeCase(wanted, longest_);
  std::string identifier = IsReservedWord(stem) ? stem + "_" : stem;
  const auto [first, is_new] = last_suffix_.try_emplace(identifier, 1);
  if (!is_new) {
    int64_t& suffix = first->second;  // A StringMap's entries never move.
    blocks_.back().emplace_back(identifier, suffix);
    do {
      identifier = stem + "_" + std::to_string(++suffix);
    } while (!last_suffix_.try_emplace(identifier, 1).second);
  }
  blocks_.back().emplace_back(identifier, 0);
  return identifier;
}

void Identifiers::LeaveBlock() {
  for (const auto& [identifier, suffix] : llvm::reverse(blocks_.back())) {
    if (suffix == 0) {
      last_suffix_.erase(identifier);
    } else {
      last_suffix_[identifier] = suffix;
    }
  }
  blocks_.pop_back();
}

std::vector<std::string> PublicNames(llvm::ArrayRef<llvm::StringRef> wanted) {
  Identifiers scope(/*longest=*/SIZE_MAX);
  std::vector<std::string> names(wanted.size());
  for (const auto [name, text] : llvm::zip(names, wanted)) {
    if (SnakeCase(text, SIZE_MAX) == text) name = scope.Claim(text);
  }
  for (const auto [name, text] : llvm::zip(names, wanted)) {
    if (name.empty()) name = scope.Claim(text);
  }
  return names;
}

std::string CamelCase(llvm::StringRef snake_case) {
  std::string name = llvm::convertToCamelFromSnakeCase(snake_case, /*capitalizeFirst=*/true);
  name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
  return name;
}

bool IsIdentifier(llvm::StringRef text) {
  const auto is_in_word = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  return !text.empty() && llvm::isAlpha(text.front()) && llvm::all_of(text, is_in_word);
}

bool IsReservedWord(llvm::StringRef word) {
  static const llvm::StringSet<> kWords = [] {
    llvm::SmallVector<llvm::StringRef> list;
    kReservedWords.split(list, ' ');
    llvm::StringSet<> words;
    words.insert(list.begin(), list.end());
    return words;
  }();
  // size_t, uint8_t, float_t and their kin, but not a transposed `w_t`.
  const auto [stem, suffix] = word.rsplit('_');
  const bool is_type = suffix == "t" && (StartsWith(stem, "int") || StartsWith(stem, "uint") ||
                                         StartsWith(stem, "char") || StartsWith(stem, "float") ||
                                         stem == "wchar" || stem == "size" || stem == "ptrdiff");
  return is_type || kWords.contains(word);
}

std::string CommentSafe(llvm::StringRef text) {
  std::string result;
  for (char c : text.take_front(kLongestComment)) {
    if (c == '\\') c = '/';
    if (!llvm::isPrint(c)) c = ' ';
    const char previous = result.empty() ? ' ' : result.back();
    const bool is_delimiter = (previous == '*' && c == '/') || (previous == '/' && c == '*');
    const bool starts_trigraph = previous == '?' && c == '?';
    if (is_delimiter || starts_trigraph) result += ' ';
    result += c;
  }
  if (text.size() > kLongestComment) result += "...";
  return result;
}

std::string Quoted(llvm::StringRef text) {
  std::string result = "\"";
  for (const char c : text) {
    if (llvm::isPrint(c)) {
      if (c == '"' || c == '\\' || c == '?') result += '\\';
      result += c;
      continue;
    }
    result += '\\';
    for (const int shift : {6, 3, 0}) {
      result += static_cast<char>('0' + (static_cast<uint8_t>(c) >> shift & 7));
    }
  }
  return result + '"';
}

}  // namespace hlo2cpp
