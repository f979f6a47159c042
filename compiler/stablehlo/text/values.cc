#include "compiler/stablehlo/text/values.h"

#include <string>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/stablehlo/text/numbers.h"
#include "compiler/stablehlo/tree/types.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

using Kind = Attribute::Kind;
using message::Quoted;

constexpr llvm::StringLiteral kNestedThings = "types, attributes or locations";

// One of the three arrays of a convolution: its two letters, and the names of its attributes.
struct ConvolutionRole {
  llvm::StringLiteral letters[2];
  llvm::StringLiteral lettered[2];
  llvm::StringLiteral spatial;
  llvm::StringLiteral separator;
};
constexpr ConvolutionRole kConvolutionRoles[] = {
    {{"b", "f"},
     {"input_batch_dimension", "input_feature_dimension"},
     "input_spatial_dimensions",
     "x"},
    {{"i", "o"},
     {"kernel_input_feature_dimension", "kernel_output_feature_dimension"},
     "kernel_spatial_dimensions",
     "->"},
    {{"b", "f"},
     {"output_batch_dimension", "output_feature_dimension"},
     "output_spatial_dimensions",
     ""}};

}  // namespace

const Type* ValueReader::ReadType() {
  const Nesting nesting(in_, depth_, kNestedThings);
  Type type;
  if (in_.At("(")) {
    type.kind = Type::Kind::kFunction;
    in_.ReadList("(", ")", [&] { type.members.push_back(ReadType()); });
    in_.Expect("->");
    if (!in_.failed()) type.results = ReadResultTypes();
  } else if (in_.TakeWordIf("tensor")) {
    type = ReadTensorType();
  } else if (in_.TakeWordIf("tuple")) {
    type.kind = Type::Kind::kTuple;
    in_.ReadList("<", ">", [&] { type.members.push_back(ReadType()); });
  } else if (in_.TakeWordIf("complex")) {
    in_.Expect("<");
    type = ComplexOf(*ReadType());
    in_.Expect(">");
  } else {
    const std::string name =
        in_.At("!") ? "!" + in_.ReadName("!", "a type").str() : in_.ReadWord("a type").str();
    if (const Type* aliased = type_aliases_.lookup(name)) return aliased;
    type = TypeNamed(name);
    if (type.kind == Type::Kind::kUnsupported) in_.SkipGroupIf("<");
  }
  return tree_.Add(std::move(type));
}

Type ValueReader::ReadTensorType() {
  in_.Expect("<");
  const bool is_unranked = in_.TakeIf("*");
  if (is_unranked) in_.Expect("x");
  Dims dims;
  while (in_.At("?") || in_.AtNumber()) {
    int64_t& size = dims.emplace_back(kDynamicSize);
    const Location location = in_.location();
    if (!in_.TakeIf("?") &&
        in_.Take(in_.rest().take_while(llvm::isDigit).size()).getAsInteger(10, size)) {
      in_.FailAt(location, "a dimension's size is negative or too large");
    }
    in_.Expect("x");
  }
  const Type* element = ReadType();
  if (in_.TakeIf(",")) {
    in_.SkipToClose();
    return EncodedTensorOf(dims);
  }
  in_.Expect(">");
  return is_unranked ? UnrankedTensor() : TensorOf(*element, std::move(dims));
}

std::vector<const Type*> ValueReader::ReadTypes() {
  std::vector<const Type*> types;
  do {
    types.push_back(ReadType());
  } while (in_.TakeIf(","));
  return types;
}

std::vector<const Type*> ValueReader::ReadResultTypes() {
  if (!in_.At("(")) return {ReadType()};
  std::vector<const Type*> types;
  in_.ReadList("(", ")", [&] { types.push_back(ReadType()); });
  return types;
}

const Attribute* ValueReader::ReadAttribute() {
  const Nesting nesting(in_, depth_, kNestedThings);
  if (in_.At("[")) {
    Attribute list{Kind::kList};
    in_.ReadList("[", "]", [&] { list.entries.push_back({"", ReadAttribute()}); });
    return tree_.Add(std::move(list));
  }
  if (in_.At("{")) {
    Attribute dictionary{Kind::kDictionary};
    ReadDictionary(dictionary.entries);
    return tree_.Add(std::move(dictionary));
  }
  if (in_.At("\"")) return tree_.AddString(ReadString());
  if (in_.At("@")) return tree_.AddString(ReadSymbol());
  if (in_.At("#")) return ReadAliasOrDialectAttribute();
  if (in_.AtNumber()) return ReadNumber();
  const llvm::StringRef word = in_.PeekWord();
  if (word == "true" || word == "false") return ReadBareAttribute();
  if (word == "loc") return ReadOptionalPlace();
  if (in_.TakeWordIf("unit")) return tree_.Add(Attribute{Kind::kUnit});
  if (in_.TakeWordIf("dense")) return ReadDense();
  if (in_.TakeWordIf("dense_resource")) return ReadDenseResource();
  if (in_.TakeWordIf("array")) return ReadDenseArray();
  // Any other, such as `sparse<...> : tensor<...>`, passes for an unsupported type.
  const Type* type = ReadType();
  if (type->kind == Type::Kind::kUnsupported && in_.TakeIf(":")) ReadType();
  return tree_.Add(Attribute{Kind::kType, {}, type});
}

const Attribute* ValueReader::ReadBareAttribute() {
  const Nesting nesting(in_, depth_, kNestedThings);
  if (in_.At("[")) {
    Attribute list{Kind::kList};
    in_.ReadList("[", "]", [&] { list.entries.push_back({"", ReadBareAttribute()}); });
    return tree_.Add(std::move(list));
  }
  if (in_.AtNumber()) return tree_.AddNumber(ElementType::kS64, in_.ReadInteger());
  if (in_.TakeIf("<")) {
    in_.SkipToClose();
    return opaque_;
  }
  if (in_.At("\"") || in_.At("#")) return ReadAttribute();
  const llvm::StringRef word = in_.ReadWord("an attribute's value");
  if (word != "true" && word != "false") return tree_.AddString(word);
  return tree_.AddNumber(ElementType::kPred, word == "true" ? 1 : 0);
}

void ValueReader::ReadDictionary(Entries& entries) {
  in_.ReadList("{", "}", [&] {
    const llvm::StringRef name = in_.At("\"") ? ReadString() : in_.ReadWord("an attribute's name");
    entries.push_back(
        {name, in_.TakeIf("=") ? ReadAttribute() : tree_.Add(Attribute{Kind::kUnit})});
  });
}

llvm::StringRef ValueReader::ReadSymbol() {
  in_.Expect("@");
  return in_.At("\"") ? ReadString() : in_.ReadWord("a symbol's name");
}

const Attribute* ValueReader::ReadNumber() {
  Scanner number = in_;
  const llvm::StringRef text = in_.ReadNumber("a number");
  const Type* type =
      in_.TakeIf(":") ? ReadType() : tree_.Add(TypeNamed(text.contains('.') ? "f64" : "i64"));
  if (!IsNumber(*type)) return opaque_;
  return tree_.Add(Attribute{Kind::kNumber, {}, type, ReadBits(number, type->element)});
}

const Attribute* ValueReader::ReadDense() {
  in_.Expect("<");
  Scanner data = in_;
  in_.SkipToClose();
  in_.Expect(":");
  Attribute tensor{Kind::kElements, {}, ReadType()};
  if (IsStaticArray(*tensor.type)) tensor.text = tree_.Save(ReadDenseData(data, *tensor.type));
  return tree_.Add(std::move(tensor));
}

const Attribute* ValueReader::ReadDenseResource() {
  in_.Expect("<");
  const llvm::StringRef name = in_.At("\"") ? ReadString() : in_.ReadWord("a resource's name");
  in_.Expect(">");
  in_.Expect(":");
  Attribute* tensor = tree_.Add(Attribute{Kind::kElided, name, ReadType()});
  awaited_resources_[name].push_back(tensor);
  return tensor;
}

// `array<i64: 1, 2>`
const Attribute* ValueReader::ReadDenseArray() {
  in_.Expect("<");
  const Type* element = ReadType();
  if (!IsNumber(*element)) {
    in_.SkipToClose();
    return opaque_;
  }
  std::string data;
  int64_t count = 0;
  in_.TakeIf(":");
  in_.ReadItems(">", [&] {
    const uint64_t bits = ReadBits(in_, element->element);
    data.append(reinterpret_cast<const char*>(&bits), ByteWidth(element->element));
    ++count;
  });
  return tree_.Add(Attribute{Kind::kElements, tree_.Save(std::move(data)),
                             tree_.Add(TensorOf(*element, {count})), kWrittenAsArray});
}

const Attribute* ValueReader::ReadAliasOrDialectAttribute() {
  const Location location = in_.location();
  const llvm::StringRef name = in_.ReadName("#", "an attribute");
  if (!in_.TakeIf("<")) {
    if (const Attribute* value = aliases_.lookup(name)) return value;
    if (!name.contains('.'))
      in_.FailAt(location, "alias ", Quoted{name}, " is not defined earlier");
    return opaque_;
  }
  if (name == "stablehlo" || name == "chlo") {  // `#stablehlo<fft_type RFFT>`
    in_.ReadWord("the name of an enumeration");
    const llvm::StringRef enumerator = in_.PeekWord();
    in_.SkipToClose();
    return tree_.AddString(enumerator);
  }
  Attribute fields{Kind::kDictionary};
  if (name == "stablehlo.conv" && !in_.TakeWordIf("raw")) {
    ReadConvolutionDims(fields.entries);
    in_.Expect(">");
  } else if (name == "stablehlo.conv" || name == "stablehlo.dot" || name == "stablehlo.gather" ||
             name == "stablehlo.scatter") {
    while (!in_.failed() && !in_.TakeIf(">")) {
      const llvm::StringRef field = in_.ReadWord("a field or '>'");
      in_.Expect("=");
      fields.entries.push_back({field, ReadBareAttribute()});
      in_.TakeIf(",");
    }
  } else {
    in_.SkipToClose();
    return opaque_;
  }
  return tree_.Add(std::move(fields));
}

void ValueReader::ReadConvolutionDims(Entries& entries) {
  for (const ConvolutionRole& role : kConvolutionRoles) {
    const Location location = in_.location();
    std::vector<std::string> labels;
    in_.ReadList("[", "]", [&] {
      labels.push_back(in_.AtNumber() ? std::to_string(in_.ReadInteger())
                                      : in_.ReadWord("a dimension's label").str());
      if (labels.size() > kMaxRank) in_.FailAt(location, "there are too many labels");
    });
    const auto position = [&](llvm::StringRef label) {
      const auto found = llvm::find(labels, label);
      if (found == labels.end()) in_.FailAt(location, "these labels lack ", Quoted{label});
      return found - labels.begin();
    };
    for (const auto [letter, name] : llvm::zip(role.letters, role.lettered)) {
      entries.push_back({name, tree_.AddNumber(ElementType::kS64, position(letter))});
    }
    Dims spatial;
    for (size_t i = 0; i + 2 < labels.size(); ++i) spatial.push_back(position(std::to_string(i)));
    entries.push_back({role.spatial, tree_.AddIntegers(spatial)});
    if (!role.separator.empty()) in_.Expect(role.separator);
  }
}

const Attribute* ValueReader::ReadOptionalPlace() {
  if (!in_.TakeWordIf("loc")) return nullptr;
  in_.Expect("(");
  const Attribute* place = ReadPlace();
  in_.Expect(")");
  return place;
}

// Of a call site or a fused location, only the first part is kept.
const Attribute* ValueReader::ReadPlace() {
  const Nesting nesting(in_, depth_, kNestedThings);
  if (in_.At("#")) return ReadAliasOfPlace();
  if (in_.TakeWordIf("unknown")) return opaque_;
  if (in_.TakeWordIf("callsite") || in_.TakeWordIf("fused")) {
    in_.SkipGroupIf("<");
    if (!in_.TakeIf("[")) in_.Expect("(");
    const Attribute* first = in_.At("]") ? opaque_ : ReadPlace();
    in_.SkipToClose();
    return first;
  }
  Attribute place{Kind::kNamedPlace, ReadString()};
  if (in_.TakeIf(":")) {  // `"file":line:column to line:column`
    place.kind = Kind::kFilePlace;
    place.bits = in_.ReadInteger("a line's number");
    while (in_.TakeIf(":") || in_.TakeWordIf("to")) {
      if (!in_.At(":")) in_.ReadInteger();
    }
  } else if (in_.TakeIf("(")) {
    place.entries = {{"", ReadPlace()}};
    in_.Expect(")");
  } else {
    place.entries = {{"", opaque_}};
  }
  return tree_.Add(std::move(place));
}

const Attribute* ValueReader::ReadAliasOfPlace() {
  const llvm::StringRef name = in_.ReadName("#", "an alias");
  if (const Attribute* place = aliases_.lookup(name)) return place;
  Attribute*& awaited = awaited_aliases_[name];
  if (awaited == nullptr) awaited = tree_.Add(Attribute{});
  return awaited;
}

void ValueReader::ReadAliasDefinition() {
  if (in_.At("!")) {
    const std::string name = "!" + in_.ReadName("!", "an alias").str();
    in_.Expect("=");
    const Type* type = ReadType();
    type_aliases_[name] = type;
    return;
  }
  const llvm::StringRef name = in_.ReadName("#", "an alias");
  in_.Expect("=");
  // The printouts of several modules number their aliases alike.
  if (aliases_.count(name) != 0) aliases_ = llvm::StringMap<const Attribute*>();
  const Attribute* value = ReadAttribute();
  aliases_[name] = value;
  if (Attribute* awaited = awaited_aliases_.lookup(name)) {
    *awaited = {Kind::kNamedPlace, "", nullptr, 0, {{"", value}}};
    awaited_aliases_.erase(name);
  }
}

// Sections hold groups, and those hold the resources.
void ValueReader::ReadResources() {
  const auto read_keyed = [&](llvm::function_ref<void(llvm::StringRef)> read_value) {
    const llvm::StringRef key = in_.At("\"") ? ReadString() : in_.ReadWord("a key");
    in_.Expect(":");
    read_value(key);
  };
  const auto read_group = [&](llvm::StringRef /*dialect*/) {
    in_.ReadList("{", "}", [&] { read_keyed([&](llvm::StringRef name) { ReadResource(name); }); });
  };
  const auto read_section = [&](llvm::StringRef /*title*/) {
    in_.ReadList("{", "}", [&] { read_keyed(read_group); });
  };
  in_.ReadList("{-#", "#-}", [&] { read_keyed(read_section); });
}

void ValueReader::ReadResource(llvm::StringRef name) {
  const auto awaited = awaited_resources_.find(name);
  if (awaited == awaited_resources_.end()) {
    ReadAttribute();
    return;
  }
  constexpr size_t kAlignmentBytes = 4;  // They come before the data.
  const llvm::StringRef data = tree_.Save(ReadHexString(in_)).substr(kAlignmentBytes);
  for (Attribute* tensor : awaited->second) *tensor = {Kind::kElements, data, tensor->type};
  awaited_resources_.erase(awaited);
}

}  // namespace hlo2cpp::stablehlo
