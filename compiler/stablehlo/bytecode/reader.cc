#include "compiler/stablehlo/bytecode/reader.h"

#include <utility>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/stablehlo/bytecode/entries.h"
#include "compiler/stablehlo/bytecode/op_versions.h"
#include "compiler/stablehlo/bytecode/tables.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Quoted;

// The parts that an op has, as bits of its second field.
enum OpPart : uint8_t {
  kHasDictionary = 0x01,
  kHasResults = 0x02,
  kHasOperands = 0x04,
  kHasSuccessors = 0x08,
  kHasRegions = 0x10,
  kHasUseOrders = 0x20,
  kHasProperties = 0x40,
};

// Longer than any op's name, which the file could otherwise have us copy without end.
constexpr size_t kLongestOpName = 128;

// The orders in which MLIR lists the uses of some of `value_count` values.
void SkipUseOrders(Cursor& in, size_t value_count) {
  for (size_t orders = value_count > 1 ? in.ReadCount() : 1; orders > 0; --orders) {
    if (value_count > 1) in.ReadVarint();
    for (size_t uses = in.CheckCount(in.ReadFlagged().value); uses > 0; --uses) in.ReadVarint();
  }
}

class OpReader {
 public:
  OpReader(const Tables& tables, Tree& tree)
      : tables_(tables), tree_(tree), entries_(tables, tree), kinds_(tables.op_names.size()) {}

  void ReadTop(Cursor in) {
    Numbering numbering;
    ReadBlock(in, numbering, tree_.top());
  }

 private:
  struct OpKind {
    llvm::StringRef name;
    llvm::SmallVector<llvm::StringRef> properties;
  };

  // The values that ops can refer to, by number. Each region reserves numbers for all of its own,
  // after those of the regions round it, unless it is isolated from those.
  struct Numbering {
    std::vector<const Value*> values;
    size_t next = 0;
  };

  const OpKind& KindOf(size_t index, Cursor& in) {
    OpKind& kind = kinds_[index];
    if (!kind.name.empty()) return kind;
    const OpName op{tables_.op_names[index].dialect.take_front(kLongestOpName),
                    tables_.op_names[index].name.take_front(kLongestOpName)};
    OpVersion version =
        FindOpVersion(op).value_or(OpVersion{(op.dialect + "." + op.name).str(), {}});
    kind = {tree_.Save(std::move(version.name)), std::move(version.properties)};
    if (op.dialect == "func") {
      in.errors().FailAt(in.location(), Quoted{kind.name}, " is not of a portable artifact: only ",
                         "the version of MLIR that wrote this bytecode can read it. Save the ",
                         "module as text, or with StableHLO's serialize_portable_artifact");
    }
    return kind;
  }

  const Value* Define(Cursor& in, Numbering& numbering, Value value) {
    const Value* defined = tree_.Add(value);
    if (in.CheckIndex(numbering.next, numbering.values.size(), "value")) {
      numbering.values[numbering.next++] = defined;
    }
    return defined;
  }

  void ReadRegion(Cursor& in, Numbering& numbering, Region& region) {
    const uint64_t block_count = in.ReadVarint();
    if (block_count == 0) return;
    if (block_count > 1) {
      return in.errors().FailAt(in.location(), "a region with several blocks is not supported");
    }
    const size_t first = numbering.values.size();
    const size_t outer_next = std::exchange(numbering.next, first);
    // Each value takes a byte of its own, whichever region it is in.
    const size_t count = in.ReadCount();
    if ((value_count_ += count) > tables_.ops.size()) return in.Fail("it counts too many values");
    numbering.values.resize(first + count);
    ReadBlock(in, numbering, region);
    numbering.values.resize(first);
    numbering.next = outer_next;
  }

  void ReadBlock(Cursor& in, Numbering& numbering, Region& region) {
    const auto [op_count, has_arguments] = in.ReadFlagged();
    if (has_arguments) {
      region.arguments.resize(in.ReadCount());
      for (const Value*& argument : region.arguments) {
        const auto [type, has_place] = in.ReadFlagged();
        argument =
            Define(in, numbering,
                   {entries_.TypeAt(in, type), has_place ? entries_.ReadAttribute(in) : nullptr});
      }
      if (in.ReadByte() != 0) SkipUseOrders(in, region.arguments.size());
    }
    for (size_t left = in.CheckCount(op_count); left > 0 && !in.failed(); --left) {
      Operation& op = region.operations.emplace_back();
      const uint8_t parts = ReadOp(in, numbering, op);
      if (in.failed() && !op.name.empty()) {
        return in.errors().AddNote(
            NoteAt(op.location, message::Compose("in this ", Quoted{op.name})));
      }
      if ((parts & kHasRegions) != 0) ReadRegions(in, numbering, op);
    }
  }

  // All but its regions. Returns the parts that it has.
  uint8_t ReadOp(Cursor& in, Numbering& numbering, Operation& op) {
    op.location = in.location();
    const uint64_t name = in.ReadVarint();
    if (!in.CheckIndex(name, kinds_.size(), "op name")) return 0;
    const OpKind& kind = KindOf(name, in);
    if (in.failed()) return 0;
    op.name = kind.name;
    const uint8_t parts = in.ReadByte();
    op.place = entries_.ReadAttribute(in);
    if ((parts & kHasDictionary) != 0) ReadDictionary(in, op);
    if ((parts & kHasProperties) != 0) ReadProperties(in, kind, op);
    std::vector<const Type*> result_types;
    if ((parts & kHasResults) != 0) result_types = entries_.ReadTypes(in);
    if ((parts & kHasOperands) != 0) ReadOperands(in, numbering, op);
    if ((parts & kHasSuccessors) != 0) {
      in.errors().FailAt(op.location, "a branch between blocks is not supported");
    }
    if ((parts & kHasUseOrders) != 0) SkipUseOrders(in, result_types.size());
    for (const Type* type : result_types) op.results.push_back(Define(in, numbering, {type}));
    return parts;
  }

  void ReadDictionary(Cursor& in, Operation& op) {
    const Attribute* dictionary = entries_.ReadAttribute(in);
    if (!dictionary->Is(Attribute::Kind::kDictionary) ||
        dictionary->entries.size() > kMaxAttributes) {
      return in.Fail("an op needs a dictionary of at most ", kMaxAttributes, " attributes");
    }
    op.attributes = dictionary->entries;
  }

  void ReadProperties(Cursor& in, const OpKind& kind, Operation& op) {
    const uint64_t index = in.ReadVarint();
    if (!in.CheckIndex(index, tables_.properties.size(), "property list")) return;
    Cursor values = in.Over(tables_.properties[index]);
    // A module's are optional, and so have a flag.
    const bool are_flagged = op.name == "builtin.module";
    for (const llvm::StringRef name : kind.properties) {
      const auto [number, is_there] =
          are_flagged ? values.ReadFlagged() : Cursor::Flagged{values.ReadVarint(), true};
      if (!is_there) continue;
      const Attribute* value = entries_.AttributeAt(values, number);
      if (!entries_.IsAbsent(*value)) op.attributes.push_back({name, value});
    }
  }

  static void ReadOperands(Cursor& in, const Numbering& numbering, Operation& op) {
    op.operands.resize(in.ReadCount());
    for (const Value*& operand : op.operands) {
      const uint64_t number = in.ReadVarint();
      if (!in.CheckIndex(number, numbering.values.size(), "value")) return;
      operand = numbering.values[number];
      if (operand == nullptr) return in.Fail("value ", number, " is used before it is defined");
    }
  }

  void ReadRegions(Cursor& in, Numbering& numbering, Operation& op) {
    if (depth_ == kMaxNesting) {
      return in.errors().FailAt(op.location, "regions nest more than ", kMaxNesting, " deep");
    }
    const auto read_each = [&](Cursor& from, Numbering& values, uint64_t count) {
      for (size_t left = from.CheckCount(count); left > 0 && !from.failed(); --left) {
        ReadRegion(from, values, op.regions.emplace_back());
      }
    };
    ++depth_;
    const auto [count, are_isolated] = in.ReadFlagged();
    if (are_isolated) {
      Cursor section = ReadNestedSection(in, SectionId::kOps);
      Numbering own;
      read_each(section, own, count);
    } else {
      read_each(in, numbering, count);
    }
    --depth_;
  }

  const Tables& tables_;
  Tree& tree_;
  Entries entries_;
  std::vector<OpKind> kinds_;  // Each is filled when it is first used.
  size_t value_count_ = 0;
  int64_t depth_ = 0;
};

}  // namespace

llvm::Error ReadBytecode(llvm::StringRef file, llvm::StringRef bytecode, Tree& tree) {
  FirstError errors;
  const Cursor in(file, bytecode, errors);
  const Tables tables = ReadTables(in);
  if (!errors.failed()) OpReader(tables, tree).ReadTop(in.Over(tables.ops));
  return errors.Take();
}

}  // namespace hlo2cpp::stablehlo
