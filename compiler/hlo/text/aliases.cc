#include "compiler/hlo/text/aliases.h"

#include <utility>

#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::syntax {
namespace {

struct Leaf {
  Dims path;
  const Shape* shape;
  bool aliased = false;
};

void AppendLeaves(const Shape& shape, Dims path, std::vector<Leaf>& leaves) {
  if (shape.is_array()) leaves.push_back({path, &shape});
  path.push_back(0);
  for (const Shape& element : shape.elements()) {
    AppendLeaves(element, path, leaves);
    ++path.back();
  }
}

std::vector<Leaf> ResultLeaves(const Computation& entry) {
  std::vector<Leaf> leaves;
  AppendLeaves(entry.root->shape, {}, leaves);
  return leaves;
}

std::vector<Leaf> ArgumentLeaves(const Computation& entry) {
  std::vector<Leaf> leaves;
  int64_t number = 0;
  for (const Instruction* parameter : entry.parameters) {
    AppendLeaves(parameter->shape, {number++}, leaves);
  }
  return leaves;
}

// Depth-first order is the order of the paths.
Leaf* Find(std::vector<Leaf>& leaves, const Dims& path) {
  const auto found =
      llvm::partition_point(leaves, [&](const Leaf& leaf) { return leaf.path < path; });
  return found != leaves.end() && found->path == path ? &*found : nullptr;
}

}  // namespace

std::vector<WrittenAlias> ReadAliases(TokenStream& in) {
  std::vector<WrittenAlias> aliases;
  in.ReadList('{', '}', [&] {
    WrittenAlias alias{in.location(), in.ReadIntegers(), {}};
    in.Expect(':');
    in.Expect('(');
    alias.argument_path = {in.ReadInteger("a parameter's number")};
    in.Expect(',');
    alias.argument_path.append(in.ReadIntegers());
    if (in.TakeIf(',')) in.Expect(TokenKind::kWord, "may-alias or must-alias");
    in.Expect(')');
    aliases.push_back(std::move(alias));
  });
  return aliases;
}

std::vector<Alias> ResolveAliases(TokenStream& in, llvm::ArrayRef<WrittenAlias> written,
                                  const Computation& entry) {
  std::vector<Leaf> results = ResultLeaves(entry);
  std::vector<Leaf> arguments = ArgumentLeaves(entry);
  std::vector<Alias> aliases;
  for (const auto& [location, result_path, argument_path] : written) {
    Leaf* result = Find(results, result_path);
    Leaf* argument = Find(arguments, argument_path);
    if (result == nullptr) {
      in.FailAt(location, "input_output_alias names result ", result_path, ", but ",
                entry.root->shape, " has no array there");
    } else if (argument == nullptr) {
      in.FailAt(location, "input_output_alias names ", Dims(llvm::drop_begin(argument_path)),
                " of parameter ", argument_path[0], ", but the entry has no array there");
    } else if (result->shape->byte_count() != argument->shape->byte_count()) {
      in.FailAt(location, "input_output_alias pairs arrays of different sizes, ", *result->shape,
                " and ", *argument->shape);
    } else if (result->aliased || argument->aliased) {
      in.FailAt(location, "input_output_alias puts one array in two pairs");
    } else {
      result->aliased = argument->aliased = true;
      aliases.push_back({result - results.data(), argument - arguments.data()});
    }
  }
  return aliases;
}

std::string PrintAliases(const Module& module) {
  const std::vector<Leaf> results = ResultLeaves(*module.entry);
  const std::vector<Leaf> arguments = ArgumentLeaves(*module.entry);
  const auto braced = [](llvm::ArrayRef<int64_t> path) {
    return "{" + llvm::join(llvm::map_range(path, llvm::itostr), ",") + "}";
  };
  std::vector<std::string> pairs;
  for (const Alias& alias : module.aliases) {
    const llvm::ArrayRef<int64_t> path = arguments[alias.argument].path;
    pairs.push_back(braced(results[alias.result].path) + ": (" + std::to_string(path[0]) + ", " +
                    braced(path.drop_front()) + ", may-alias)");
  }
  return "{ " + llvm::join(pairs, ", ") + " }";
}

}  // namespace hlo2cpp::syntax
