#include <utility>

#include "compiler/stablehlo/text/parser_state.h"
#include "compiler/stablehlo/tree/unsupported.h"

namespace hlo2cpp::stablehlo {
namespace {

using Kind = Attribute::Kind;
using message::Quoted;

// Where `key = value` is short for an attribute. With a second one, the value is `a x b`.
struct Abbreviation {
  llvm::StringLiteral op;
  llvm::StringLiteral key;
  llvm::StringLiteral attribute;
  llvm::StringLiteral second_attribute = "";
};

constexpr Abbreviation kAbbreviations[] = {
    {"broadcast", "sizes", "broadcast_sizes"},
    {"broadcast_in_dim", "dims", "broadcast_dimensions"},
    {"concatenate", "dim", "dimension"},
    {"convolution", "pad", "padding"},
    {"convolution", "lhs_dilate", "lhs_dilation"},
    {"convolution", "reverse", "window_reversal"},
    {"convolution", "rhs_dilate", "rhs_dilation"},
    {"convolution", "stride", "window_strides"},
    {"dot", "precision", "precision_config"},
    {"dot_general", "batching_dims", "lhs_batching_dimensions", "rhs_batching_dimensions"},
    {"dot_general", "contracting_dims", "lhs_contracting_dimensions", "rhs_contracting_dimensions"},
    {"dot_general", "precision", "precision_config"},
    {"dynamic_broadcast_in_dim", "dims", "broadcast_dimensions"},
    {"dynamic_iota", "dim", "iota_dimension"},
    {"dynamic_slice", "sizes", "slice_sizes"},
    {"einsum", "config", "einsum_config"},
    {"fft", "length", "fft_length"},
    {"fft", "type", "fft_type"},
    {"get_dimension_size", "dim", "dimension"},
    {"iota", "dim", "iota_dimension"},
    {"pad", "high", "edge_padding_high"},
    {"pad", "interior", "interior_padding"},
    {"pad", "low", "edge_padding_low"},
    {"reverse", "dims", "dimensions"},
    {"rng", "distribution", "rng_distribution"},
    {"rng_bit_generator", "algorithm", "rng_algorithm"},
    {"transpose", "dims", "permutation"},
};

}  // namespace

void Parser::ReadPrettyForm(Draft& draft) {
  struct Form {
    llvm::StringLiteral name;
    void (Parser::*read)(Draft&);
  };
  static constexpr Form kForms[] = {
      {"arith.constant", &Parser::ReadConstant},
      {"builtin.module", &Parser::ReadModule},
      {"chlo.constant", &Parser::ReadConstant},
      {"func.call", &Parser::ReadCall},
      {"func.func", &Parser::ReadFunction},
      {"func.return", &Parser::ReadReturn},
      {"sdy.constant", &Parser::ReadConstant},
      {"sdy.manual_computation", &Parser::ReadShardedRegion},
      {"sdy.mesh", &Parser::ReadMesh},
      {"sdy.named_computation", &Parser::ReadShardedRegion},
      {"sdy.return", &Parser::ReadReturn},
      {"stablehlo.compare", &Parser::ReadCompare},
      {"stablehlo.composite", &Parser::ReadComposite},
      {"stablehlo.constant", &Parser::ReadConstant},
      {"stablehlo.custom_call", &Parser::ReadCall},
      {"stablehlo.get_tuple_element", &Parser::ReadTupleElement},
      {"stablehlo.optimization_barrier", &Parser::ReadBarrier},
      {"stablehlo.reduce", &Parser::ReadReduce},
      {"stablehlo.return", &Parser::ReadReturn},
      {"stablehlo.slice", &Parser::ReadSlice},
      {"stablehlo.while", &Parser::ReadWhile},
  };
  const Location location = in_.location();
  llvm::StringRef& name = draft.op.name;
  name = in_.ReadWord("an op");
  // These leave out the dialect of the op that they are in.
  if (name == "module") name = "builtin.module";
  if (name == "call") name = "func.call";
  if (name == "return") name = "func.return";
  for (const Form& form : kForms) {
    if (name == form.name) return (this->*form.read)(draft);
  }
  const llvm::StringRef dialect = name.split('.').first;
  if (dialect == "stablehlo" || dialect == "chlo" || dialect == "sdy") return ReadCommonForm(draft);
  if (dialect == name) return in_.FailAt(location, "expected an op, found ", Quoted{name});
  in_.FailAt(location, RefusalOfOp(name));
}

// Items, then any attributes, then the signature.
void Parser::ReadCommonForm(Draft& draft) {
  Operation& op = draft.op;
  if (in_.TakeIf("(")) {
    ReadItems(op);
    in_.Expect(")");
  }
  ReadItems(op);
  ReadOptionalAttributes(op);
  ReadSignature(draft);
}

// Each is an operand, a `key = value`, or a sharding.
void Parser::ReadItems(Operation& op) {
  do {
    if (in_.At("%")) ReadOperand(op);
    in_.SkipGroupIf("<");
    Scanner ahead = in_;
    const llvm::StringRef key = ahead.Take(ahead.PeekWord().size());
    if (!key.empty() && ahead.TakeIf("=")) {
      in_ = ahead;
      ReadKeyedItem(op, key);
    }
  } while (in_.TakeIf(","));
}

void Parser::ReadKeyedItem(Operation& op, llvm::StringRef key) {
  const Nesting nesting(in_, depth_, "attributes");
  if (key == "dim_numbers") return values_.ReadConvolutionDims(op.attributes);
  if (key == "window") {
    in_.Expect("{");
    if (!in_.failed()) ReadItems(op);
    return in_.Expect("}");
  }
  if (key == "format") {  // Such as `e5m10`.
    const Location location = in_.location();
    llvm::StringRef format = in_.ReadWord("a format such as e5m10");
    int64_t exponent = 0, mantissa = 0;
    if (!format.consume_front("e") || format.consumeInteger(10, exponent) ||
        !format.consume_front("m") || format.getAsInteger(10, mantissa)) {
      in_.FailAt(location, "expected a format such as e5m10");
    }
    op.attributes.push_back({"exponent_bits", tree_.AddNumber(ElementType::kS64, exponent)});
    op.attributes.push_back({"mantissa_bits", tree_.AddNumber(ElementType::kS64, mantissa)});
    return;
  }
  const auto* abbreviation = llvm::find_if(kAbbreviations, [&](const Abbreviation& each) {
    return key == each.key && op.name.split('.').second == each.op;
  });
  const bool is_short = abbreviation != std::end(kAbbreviations);
  op.attributes.push_back(
      {is_short ? llvm::StringRef(abbreviation->attribute) : key, values_.ReadBareAttribute()});
  if (is_short && !abbreviation->second_attribute.empty()) {
    in_.Expect("x");
    op.attributes.push_back({abbreviation->second_attribute, values_.ReadBareAttribute()});
  }
}

// `module @name attributes {...} {...}`
void Parser::ReadModule(Draft& draft) {
  Operation& op = draft.op;
  if (in_.At("@")) op.attributes.push_back({"sym_name", tree_.AddString(values_.ReadSymbol())});
  if (in_.TakeWordIf("attributes")) values_.ReadDictionary(op.attributes);
  op.regions.push_back(ReadRegion({}, /*is_isolated=*/true));
}

// `func.func private @name(%x: type {...}) -> (type {...}) attributes {...} {...}`
void Parser::ReadFunction(Draft& draft) {
  Operation& op = draft.op;
  if (!in_.At("@")) {
    op.attributes.push_back({"sym_visibility", tree_.AddString(in_.ReadWord("a function's name"))});
  }
  op.attributes.push_back({"sym_name", tree_.AddString(values_.ReadSymbol())});
  Type type{Type::Kind::kFunction};
  Attribute* of_arguments = tree_.Add(Attribute{Kind::kList});
  Attribute* of_results = tree_.Add(Attribute{Kind::kList});
  const auto add_dictionary = [&](Attribute* list) {
    Attribute* dictionary = tree_.Add(Attribute{Kind::kDictionary});
    list->entries.push_back({"", dictionary});
    return dictionary;
  };
  std::vector<const Value*> arguments;
  in_.ReadList("(", ")", [&] {
    arguments.push_back(ReadArgument(add_dictionary(of_arguments)));
    type.members.push_back(arguments.back()->type);
  });
  const bool has_results = in_.TakeIf("->");
  if (has_results && in_.At("(")) {
    in_.ReadList("(", ")", [&] {
      type.results.push_back(values_.ReadType());
      Attribute* dictionary = add_dictionary(of_results);
      if (in_.At("{")) values_.ReadDictionary(dictionary->entries);
    });
  } else if (has_results) {
    type.results.push_back(values_.ReadType());
  }
  op.attributes.push_back({"arg_attrs", of_arguments});
  op.attributes.push_back({"res_attrs", of_results});
  op.attributes.push_back(
      {"function_type", tree_.Add(Attribute{Kind::kType, {}, tree_.Add(std::move(type))})});
  if (in_.TakeWordIf("attributes")) values_.ReadDictionary(op.attributes);
  op.regions.push_back(in_.At("{") ? ReadRegion(std::move(arguments), /*is_isolated=*/true)
                                   : Region());
}

void Parser::ReadReturn(Draft& draft) {
  ReadOptionalAttributes(draft.op);
  if (in_.At("%")) ReadCommonForm(draft);
}

// `stablehlo.optimization_barrier {...} %x, %y : types`, or with `()` for no operand and no type.
void Parser::ReadBarrier(Draft& draft) {
  ReadOptionalAttributes(draft.op);
  if (in_.TakeIf("(")) return in_.Expect(")");
  ReadCommonForm(draft);
}

// `stablehlo.constant {...} dense<...> : type`
void Parser::ReadConstant(Draft& draft) {
  if (in_.At("(")) {  // The form for a result whose type is not the value's.
    in_.SkipGroupIf("(");
    const bool are_properties = in_.TakeIf("<");
    values_.ReadDictionary(draft.op.attributes);
    if (are_properties) in_.Expect(">");
    return ReadSignature(draft);
  }
  ReadOptionalAttributes(draft.op);
  const Location location = in_.location();
  const Attribute* value = values_.ReadAttribute();
  if (value->type == nullptr) return in_.FailAt(location, "expected a constant's value and type");
  draft.op.attributes.push_back({"value", value});
  draft.result_types = {value->type};
}

// `call @name(%x, %y)`
void Parser::ReadCall(Draft& draft) {
  const char* attribute = draft.op.name == "func.call" ? "callee" : "call_target_name";
  draft.op.attributes.push_back({attribute, tree_.AddString(values_.ReadSymbol())});
  ReadCommonForm(draft);
}

// `stablehlo.composite "name" %x, %y (regions) {...}`
void Parser::ReadComposite(Draft& draft) {
  Operation& op = draft.op;
  op.attributes.push_back({"name", tree_.AddString(values_.ReadString())});
  ReadItems(op);
  if (in_.At("(")) in_.ReadList("(", ")", [&] { op.regions.push_back(ReadRegion()); });
  ReadCommonForm(draft);
}

// `stablehlo.compare LT, %x, %y, FLOAT`
void Parser::ReadCompare(Draft& draft) {
  Operation& op = draft.op;
  op.attributes.push_back({"comparison_direction", tree_.AddString(in_.ReadWord("a direction"))});
  ReadItems(op);
  if (!in_.PeekWord().empty())
    op.attributes.push_back({"compare_type", values_.ReadBareAttribute()});
  ReadCommonForm(draft);
}

// `stablehlo.slice %x [0:4, 1:9:2]`
void Parser::ReadSlice(Draft& draft) {
  ReadOperand(draft.op);
  Dims starts, limits, strides;
  in_.ReadList("[", "]", [&] {
    starts.push_back(in_.ReadInteger());
    in_.Expect(":");
    limits.push_back(in_.ReadInteger());
    strides.push_back(in_.TakeIf(":") ? in_.ReadInteger() : 1);
  });
  draft.op.attributes = {{"start_indices", tree_.AddIntegers(starts)},
                         {"limit_indices", tree_.AddIntegers(limits)},
                         {"strides", tree_.AddIntegers(strides)}};
  ReadCommonForm(draft);
}

// `stablehlo.get_tuple_element %x[1]`
void Parser::ReadTupleElement(Draft& draft) {
  ReadOperand(draft.op);
  in_.Expect("[");
  draft.op.attributes.push_back({"index", tree_.AddNumber(ElementType::kS64, in_.ReadInteger())});
  in_.Expect("]");
  ReadCommonForm(draft);
}

// `stablehlo.reduce(%x init: %a), (%y init: %b) across dimensions = [1] : type`, with
// `applies stablehlo.add` before `across`, or `reducer(%x0: type, %x1: type) (%y0 ...) {...}` last.
void Parser::ReadReduce(Draft& draft) {
  Operation& op = draft.op;
  Operation inits;
  do {
    in_.Expect("(");
    ReadOperand(op);
    in_.ExpectWord("init");
    in_.Expect(":");
    ReadOperand(inits);
    in_.Expect(")");
  } while (in_.TakeIf(","));
  op.operands.append(inits.operands);
  const llvm::StringRef applied = in_.TakeWordIf("applies") ? in_.ReadWord("an op") : "";
  in_.ExpectWord("across");
  ReadCommonForm(draft);
  if (in_.failed()) return;
  if (!applied.empty()) return op.regions.push_back(OneOpReducer(op, applied));

  in_.ExpectWord("reducer");
  std::vector<const Value*> accumulators, elements;
  while (in_.TakeIf("(")) {
    accumulators.push_back(ReadArgument());
    in_.Expect(",");
    elements.push_back(ReadArgument());
    in_.Expect(")");
  }
  llvm::append_range(accumulators, elements);
  op.regions.push_back(ReadRegion(std::move(accumulators)));
}

Region Parser::OneOpReducer(const Operation& reduce, llvm::StringRef name) {
  Type scalar = *reduce.operands[0]->type;
  scalar.dims.clear();
  const Value element{tree_.Add(std::move(scalar))};
  const Value *lhs = tree_.Add(element), *rhs = tree_.Add(element), *result = tree_.Add(element);
  return {{lhs, rhs},
          {{name, reduce.location, nullptr, {lhs, rhs}, {result}},
           {"stablehlo.return", reduce.location, nullptr, {result}}}};
}

// `stablehlo.while(%i = %zero, %x = %x0) : types attributes {...} cond {...} do {...}`
void Parser::ReadWhile(Draft& draft) {
  Operation& op = draft.op;
  std::vector<llvm::StringRef> names;
  in_.ReadList("(", ")", [&] {
    names.push_back(in_.ReadName("%", "the name of a loop's variable"));
    in_.Expect("=");
    ReadOperand(op);
  });
  if (in_.TakeIf(":")) draft.result_types = values_.ReadTypes();
  if (in_.TakeWordIf("attributes")) values_.ReadDictionary(op.attributes);
  for (const char* keyword : {"cond", "do"}) {
    in_.ExpectWord(keyword);
    std::vector<const Value*> arguments;
    for (const auto [name, type] : llvm::zip(names, draft.result_types)) {
      arguments.push_back(tree_.Add(Value{type, nullptr, name}));
    }
    op.regions.push_back(ReadRegion(std::move(arguments)));
  }
}

// `sdy.mesh @name = <["x"=2]> {...}`
void Parser::ReadMesh(Draft& draft) {
  values_.ReadSymbol();
  in_.Expect("=");
  in_.SkipGroupIf("<");
  if (!in_.At("{-#")) ReadOptionalAttributes(draft.op);
}

// `sdy.manual_computation(%x) in_shardings=[...] manual_axes={...} (%y: type) {...} {...} : type`
void Parser::ReadShardedRegion(Draft& draft) {
  Operation& op = draft.op;
  in_.SkipGroupIf("<");
  in_.ReadList("(", ")", [&] { ReadOperand(op); });
  while (!in_.Take(in_.PeekWord().size()).empty()) {
    in_.Expect("=");
    in_.SkipGroupIf(in_.At("[") ? "[" : "{");
  }
  op.regions.push_back(ReadRegion(ReadArguments()));
  ReadOptionalAttributes(op);
  ReadSignature(draft);
}

}  // namespace hlo2cpp::stablehlo
