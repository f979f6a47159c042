#include "compiler/hlo/text/parser_attributes.h"

#include <algorithm>
#include <vector>

#include "llvm/ADT/StringExtras.h"

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/text/device_lists.h"

namespace hlo2cpp::syntax {
namespace {

using message::Counted;
using message::Quoted;

class ValueReader {
 public:
  explicit ValueReader(TokenStream& in) : in_(in) {}

  template <typename Enumeration>
  void operator()(Enumeration* value) {
    *value = static_cast<Enumeration>(ReadChoice(Spellings(*value)));
  }

  void operator()(int64_t* value) { *value = in_.ReadInteger(); }
  void operator()(Dims* dims) { *dims = in_.ReadIntegers(); }
  void operator()(Extent* size) { *size = in_.ReadSize(); }
  void operator()(Extents* sizes) { *sizes = in_.ReadSizes(); }
  void operator()(SingleDim single) { *single.dims = {in_.ReadInteger()}; }

  void operator()(BracedSize size) {
    in_.Expect('{');
    *size.extent = in_.ReadSize();
    in_.Expect('}');
  }

  void operator()(double* value) {
    if (!llvm::to_float(in_.current().text, *value)) in_.FailExpecting("a number");
    in_.Expect(TokenKind::kWord, "a number");
  }

  void operator()(ComparisonType type) {
    *type.total_order |= ReadChoice({"TOTALORDER", "FLOAT", "SIGNED", "UNSIGNED"}) == 0;
  }

  void operator()(Verbatim verbatim) {
    const bool quoted = in_.current().kind == TokenKind::kString;
    *verbatim.text = quoted ? in_.ReadString() : in_.SkipValue().str();
  }

  void operator()(SliceBounds* bounds) {
    in_.ReadList('{', '}', [&] {
      in_.Expect('[');
      bounds->starts.push_back(in_.ReadSize());
      in_.Expect(':');
      bounds->limits.push_back(in_.ReadSize());
      bounds->strides.push_back(in_.TakeIf(':') ? in_.ReadInteger() : 1);
      in_.Expect(']');
    });
  }

  void operator()(Padding* padding) {
    const Location location = in_.location();
    for (const Extents& dim : ReadGrid(2, 3, "low_high or low_high_interior for each dimension")) {
      padding->low.push_back(dim[0]);
      padding->high.push_back(dim[1]);
      padding->interior.push_back(AsNumber(location, "interior padding", dim[2]));
    }
  }

  void operator()(Window* window) {
    in_.Expect('{');
    while (!in_.failed() && !in_.TakeIf('}')) ReadWindowField(*window);
  }

  void operator()(DimLabels labels) {
    const Token operands = in_.Expect(TokenKind::kWord, "labels such as b01f_01io->b01f");
    in_.Expect(TokenKind::kArrow, "'->'");
    const Token result = in_.Expect(TokenKind::kWord, "the result's labels");
    const auto [input, kernel] = operands.text.split('_');
    labels.dims->input = LabelledDims(operands.location, input, "bf");
    labels.dims->kernel = LabelledDims(operands.location, kernel, "oi");
    labels.dims->output = LabelledDims(result.location, result.text, "bf");
  }

  void operator()(ReplicaGroups groups) { groups.collective->groups = ReadReplicaGroups(in_); }

  void operator()(SourceTargetPairs pairs) {
    in_.ReadList('{', '}', [&] {
      const Location location = in_.location();
      const Dims pair = in_.ReadIntegers();
      if (pair.size() != 2 || std::min(pair[0], pair[1]) < 0 ||
          std::max(pair[0], pair[1]) > kMaxElements) {
        return in_.FailAt(location, "expected a source and a target device, found ", pair);
      }
      pairs.collective->groups.push_back({pair[0], pair[1]});
    });
  }

 private:
  size_t ReadChoice(llvm::ArrayRef<llvm::StringLiteral> names) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (!in_.current().text.equals_insensitive(names[i])) continue;
      in_.Take();
      return i;
    }
    in_.FailExpecting(llvm::join(names.drop_back(), ", ") + " or " + names.back().str());
    return 0;
  }

  int64_t AsNumber(Location location, llvm::StringRef what, Extent size) {
    if (!size.is_static()) in_.FailAt(location, what, " must be a number, but is ", size);
    return size.constant();
  }

  // The text of a grid, with a `#` in place of each of the `expressions` in parentheses.
  std::string ReadGridText(llvm::StringRef what, Extents& expressions) {
    std::string text;
    do {
      if (in_.TakeIf('(')) {
        expressions.push_back(in_.ReadSize());
        in_.Expect(')');
        text += '#';
      } else {
        text += in_.Expect(TokenKind::kWord, what).text;
      }
    } while (in_.touches_last() &&
             (in_.current().Is('(') || in_.current().kind == TokenKind::kWord));
    return text;
  }

  // `1_2x3_(n - 1)`: a row for each dimension, filled with zeros to `most` sizes.
  std::vector<Extents> ReadGrid(size_t least, size_t most, llvm::StringRef what) {
    const Location location = in_.location();
    Extents expressions;
    const std::string grid = ReadGridText(what, expressions);
    const Token token{TokenKind::kWord, grid, location};
    const Extent* expression = expressions.begin();
    std::vector<Extents> rows;
    for (const llvm::StringRef text : llvm::split(token.text, 'x')) {
      Extents& row = rows.emplace_back();
      for (const llvm::StringRef digits : llvm::split(text, '_')) {
        row.push_back(digits == "#" ? *expression++ : in_.ToInteger(token, digits, what));
      }
      if (row.size() < least || row.size() > most) {
        in_.FailAt(token.location, "expected ", what, ", found ", Quoted{token.text});
      }
      row.resize(most);
    }
    return rows;
  }

  void ReadWindowField(Window& window) {
    const Token name = in_.Expect(TokenKind::kWord, "a field of the window or '}'");
    const auto* plain =
        llvm::find_if(kWindowFields, [&](const WindowField& field) { return name.Is(field.name); });
    const bool is_size = name.Is("size");
    const bool is_pad = name.Is("pad");
    const bool is_reversal = name.Is("rhs_reversal");
    if (plain == std::end(kWindowFields) && !is_size && !is_pad && !is_reversal) {
      in_.FailAt(name.location, "a window has no field ", Quoted{name.text},
                 "; it has size, stride, pad, lhs_dilate, rhs_dilate and rhs_reversal");
    }
    in_.Expect('=');
    const std::vector<Extents> rows = is_pad ? ReadGrid(2, 2, "low_high for each dimension")
                                             : ReadGrid(1, 1, "an integer for each dimension");
    if (window.dims.empty()) window.dims.resize(rows.size());
    if (rows.size() != window.dims.size()) {
      in_.FailAt(name.location, Quoted{name.text}, " has ", Counted{rows.size(), "dimension"},
                 ", but the window has ", window.dims.size());
    }
    if (in_.failed()) return;
    for (auto [dim, row] : llvm::zip(window.dims, rows)) {
      if (is_pad) {
        dim.pad_low = row[0];
        dim.pad_high = row[1];
      } else if (is_size) {
        dim.size = row[0];
      } else if (is_reversal) {
        dim.reversed = AsNumber(name.location, name.text, row[0]) != 0;
      } else {
        dim.*plain->member = AsNumber(name.location, name.text, row[0]);
      }
    }
  }

  // The positions in `labels` of the two `letters`, then of the digits from 0.
  Dims LabelledDims(Location location, llvm::StringRef labels, llvm::StringRef letters) {
    const std::string order = letters.str() + "0123456789";
    Dims dims;
    for (const char label : llvm::StringRef(order).take_front(std::max<size_t>(labels.size(), 2))) {
      if (labels.count(label) == 1) dims.push_back(static_cast<int64_t>(labels.find(label)));
    }
    if (dims.size() < 2 || dims.size() != labels.size()) {
      in_.FailAt(location, "dimension labels ", Quoted{labels}, " must hold each of ",
                 Quoted{letters}, " once, and digits that count from 0");
    }
    return dims;
  }

  TokenStream& in_;
};

}  // namespace

void ReadField(TokenStream& in, const Field& field) { std::visit(ValueReader(in), field.value); }

}  // namespace hlo2cpp::syntax
