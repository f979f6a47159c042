#include "compiler/emit/model_files.h"

#include "compiler/emit/embedded_files.h"
#include "compiler/emit/identifiers.h"
#include "compiler/emit/interface_text.h"
#include "compiler/emit/pattern_text.h"
#include "compiler/emit/rank_text.h"
#include "compiler/emit/runtime_bundle.h"
#include "compiler/emit/size_text.h"
#include "compiler/emit/state_text.h"
#include "compiler/emit/text_template.h"
#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "runtime/instance.h"
#include "runtime/overlap_check.h"

namespace hlo2cpp {
namespace {

constexpr size_t kLoadedWeightsBytes = 64;  // On any target, as the template asserts.

// Of the text that says what went wrong, in an instance and in the C++ class.
size_t ErrorBytes(const ModelOptions& options) { return options.freestanding ? 128 : 384; }
size_t TextBytes(const ModelOptions& options) { return options.freestanding ? 128 : 512; }

size_t OverheadBytes(const ModelOptions& options) {
  return options.freestanding ? runtime::kFreestandingOverheadBytes : runtime::kHostedOverheadBytes;
}

// The likeliest names for a model that a namespace cannot have, as C has taken them.
constexpr llvm::StringLiteral kGlobalNames =
    " abs acos acosh asin asinh atan atan2 atanh cbrt ceil clock cos cosh div erf erfc exit exp "
    "exp2 expm1 floor fma fmax fmin fmod free gamma hypot index j0 j1 lgamma link log log10 log1p "
    "log2 main malloc open pipe pow qsort rand random read remainder remove rint round select "
    "signal sin sincos sinh sleep sqrt stat system tan tanh tgamma time trunc wait write y0 y1 ";

// With these, the model's status NAME_OK would be a macro of <unistd.h>.
constexpr llvm::StringLiteral kAccessModes = " f r w x ";

// The model's folder is on the include path, where its header would hide one of these.
constexpr llvm::StringLiteral kSystemHeaders =
    " alloca assert endian errno fcntl features float limits math pthread sched stdarg stddef "
    "stdint stdio stdlib string strings time unistd ";

std::string Declarations(const std::set<std::string>& user_functions) {
  std::string text;
  for (const std::string& name : user_functions)
    text += "int " + name + "(const hlo2cpp_call* call);\n";
  return text;
}

void AddRuntime(const LibraryInterface& interface, const ModelCode& code, bool freestanding,
                TemplateValues& values) {
  std::set<std::string> headers = code.runtime_headers;
  headers.insert({"runtime/ieee_check-inl.h", "runtime/instance.h", "runtime/signature.h"});
  if (!values["parallel"].empty())
    headers.insert({"runtime/system/cores.h", "runtime/thread_pool.h"});
  if (!values["weights_file"].empty()) headers.insert("runtime/checkpoint/load_weights.h");
  if (!interface.states.empty()) {
    headers.insert({"runtime/array_names.h",
                    freestanding ? "runtime/state.h" : "runtime/checkpoint/state_file.h"});
  }
  if (!interface.sizes.empty()) headers.insert("runtime/sized_arrays.h");
  if (interface.ranks() > 1) headers.insert({"runtime/mpi/ranks.h", "runtime/mpi/shards.h"});
  RuntimeBundle bundle = BundleRuntime(headers, freestanding);
  values["plain_includes"] = std::move(bundle.plain.includes);
  values["plain_code"] = std::move(bundle.plain.code);
  values["per_target_includes"] = std::move(bundle.per_target.includes);
  values["per_target_code"] = std::move(bundle.per_target.code);
}

// Sixteen hexadecimal digits that depend on every text.
std::string Fingerprint(llvm::ArrayRef<llvm::StringRef> texts) {
  llvm::MD5 hash;
  for (const llvm::StringRef text : texts) {
    hash.update(std::to_string(text.size()) + ":");
    hash.update(text);
  }
  llvm::MD5::MD5Result result;
  hash.final(result);
  return result.digest().str().take_front(16).str();
}

// Of all that a caller compiles in from the header, but for the arena's size, which creation
// checks. So a library whose code or fixed weights have changed still fits its callers.
std::string InterfaceFingerprint(const ModelCode& code, TemplateValues& values,
                                 std::vector<TemplateValues>& functions) {
  std::vector<llvm::StringRef> texts;
  for (const std::string_view path : EmbeddedPaths()) {
    if (StartsWith(path, "templates/header/")) texts.emplace_back(EmbeddedFile(path));
  }
  for (const char* key :
       {"dims", "structures", "weight_rows", "weight_offsets", "state_rows", "sizes"})
    texts.emplace_back(values[key]);
  for (TemplateValues& function : functions) {
    for (const char* key : {"function", "arg_rows", "result_rows", "arg_offsets", "result_offsets",
                            "patterns", "sized_shape_rows"})
      texts.emplace_back(function[key]);
  }
  if (!values["ranks"].empty()) texts.insert(texts.end(), {values["ranks"], values["shard_notes"]});
  if (code.is_profiled) texts.emplace_back(values["num_kernels"]);
  return Fingerprint(texts);
}

// Gives each function its number, and its place for the check of overlapping buffers.
void PlaceFunctions(const LibraryInterface& interface, ModelCode& code,
                    std::vector<TemplateValues>& functions) {
  for (size_t i = 0; i < functions.size(); ++i) {
    const Interface& signature = interface.functions[i].signature;
    const size_t bytes =
        runtime::kOverlapCheckBytesPerRange *
        (signature.arguments.size() + signature.results.size() + interface.weights.size() + 1);
    functions[i]["number"] = std::to_string(i);
    functions[i]["overlap_check_bytes"] = std::to_string(bytes);
    functions[i]["overlap_check_offset"] = std::to_string(code.Reserve(bytes));
  }
}

std::string ListModules(const LibraryInterface& interface) {
  std::vector<std::string> names;
  for (const LibraryInterface::Function& function : interface.functions)
    names.push_back(function.signature.module_name);
  return (names.size() == 1 ? "module " : "modules ") +
         CommentSafe("'" + llvm::join(names, "', '") + "'");
}

// All but the code itself. It adds what an instance needs to the arena.
TemplateValues DescribeInstance(const LibraryInterface& interface, const ModelOptions& options,
                                ModelCode& code, TemplateLists& lists) {
  const std::vector<std::string> names = GeneratedFileNames(options);
  const bool loads_weights = !interface.weights.empty() && !options.freestanding;
  TemplateValues values = {
      {"name", options.name},
      {"NAME", llvm::StringRef(options.name).upper()},
      {"modules", ListModules(interface)},
      {"version", std::string(Version())},
      {"source_file", names[0]},
      {"header_file", names[1]},
      {"runtime_file", names[2]},
      {"prepare", code.has_prepare ? "Prepare" : "/*prepare=*/nullptr"},
      {"runs", llvm::join(code.runs, ", ")},
      {"scratch_bytes", std::to_string(code.worker_scratch_bytes)},
      {"freestanding", options.freestanding ? "yes" : ""},
      {"overhead_bytes", std::to_string(OverheadBytes(options))},
      {"parallel", code.is_parallel && !options.freestanding ? "yes" : ""},
      {"weights", interface.weights.empty() ? "" : "yes"},
      {"weights_file", loads_weights ? "yes" : ""},
      {"weights_offset", std::to_string(code.weights_offset)},
      {"file_offset", std::to_string(code.Reserve(loads_weights ? kLoadedWeightsBytes : 0))},
      {"error_bytes", std::to_string(ErrorBytes(options))},
      {"text_bytes", std::to_string(TextBytes(options))},
      {"error_offset", std::to_string(code.Reserve(ErrorBytes(options)))},
      {"state", interface.states.empty() ? "" : "yes"},
      {"user_functions", Declarations(code.user_functions)},
      {"profile", code.is_profiled ? "yes" : ""},
      {"profiler_offset", std::to_string(code.profiler_offset)},
      {"num_kernels", std::to_string(code.kernel_count)},
      {"profile_rows", code.profile_rows},
      {"denormals", options.keep_denormals ? "kKeep" : "kFlush"},
  };
  NumberLists dims("int64_t", "kDims");
  std::vector<TemplateValues>& functions = lists["functions"] =
      DescribeArrays(interface, dims, values);
  PlaceFunctions(interface, code, functions);
  values["sparse"] = "";
  for (auto [function, of_function] : llvm::zip(interface.functions, functions)) {
    DescribePatterns(function.signature, options.name + of_function["fn"],
                     values["NAME"] + "_SPARSE_INDEX", of_function);
    if (!of_function["patterns"].empty()) values["sparse"] = "yes";
  }
  DescribeState(interface, dims, code, values);
  DescribeSizes(interface, code, values, lists);
  DescribeRanks(interface, code, values, functions);
  values["dims"] = dims.Definition();
  values["arena_bytes"] = std::to_string(code.arena_bytes);
  return values;
}

}  // namespace

llvm::Error CheckModelOptions(const ModelOptions& options) {
  const llvm::StringRef file = options.source_file;
  const auto [stem, extension] = file.rsplit('.');
  if (stem.empty() || (extension != "cc" && extension != "cpp" && extension != "cxx")) {
    return ErrorAt({}, "the output '" + file + "' must end in .cc, .cpp or .cxx");
  }
  const auto is_control = [](char c) { return llvm::isASCII(c) && !llvm::isPrint(c); };
  if (llvm::any_of(file, is_control) || file.find_first_of("\"\\?") != llvm::StringRef::npos) {
    return ErrorAt({}, "an #include cannot name the output '" + file + "'");
  }
  if (kSystemHeaders.contains((" " + stem + " ").str())) {
    return ErrorAt({}, "the output's header would hide the system's <" + stem + ".h>; rename it");
  }

  const llvm::StringRef name = options.name;
  if (!IsIdentifier(name)) {
    return ErrorAt(
        {}, "the model's name '" + name +
                "' must be a letter and then letters, digits or underscores; set it with --name");
  }
  if (IsReservedWord(name) || kGlobalNames.contains(" " + options.name + " ") ||
      kAccessModes.contains(" " + name.lower() + " ")) {
    return ErrorAt(
        {}, "C or C++ already uses the model's name '" + name + "'; set another with --name");
  }
  return llvm::Error::success();
}

std::vector<std::string> GeneratedFileNames(const ModelOptions& options) {
  const std::string stem = llvm::StringRef(options.source_file).rsplit('.').first.str();
  return {options.source_file, stem + ".h", stem + "_runtime.h"};
}

int64_t InstanceBytes(const LibraryInterface& interface, ModelCode code,
                      const ModelOptions& options) {
  TemplateLists lists;
  DescribeInstance(interface, options, code, lists);
  return static_cast<int64_t>(OverheadBytes(options)) + code.arena_bytes +
         code.worker_scratch_bytes;
}

std::vector<GeneratedFile> GenerateFiles(const LibraryInterface& interface, ModelCode code,
                                         const ModelOptions& options) {
  const std::vector<std::string> names = GeneratedFileNames(options);
  TemplateLists lists;
  TemplateValues values = DescribeInstance(interface, options, code, lists);
  values["constants"] = std::move(code.constants);
  values["bulk_data"] = std::move(code.bulk_data);
  values["code"] = std::move(code.functions);
  AddRuntime(interface, code, options.freestanding, values);
  values["fingerprint"] = InterfaceFingerprint(code, values, lists["functions"]);

  if (interface.ranks() > 1) {
    values["ranks_fingerprint"] =
        Fingerprint({values["fingerprint"], values["code"], values["constants"],
                     values["bulk_data"], values["route_rows"], values["rank_lists"]});
  }

  const auto fill = [&](const char* path) {
    return FillTemplate(EmbeddedFile(path), values, lists);
  };
  std::string source = fill("templates/source/model.cc.in");
  std::string runtime = fill("templates/model_runtime.h.in");
  values["code_fingerprint"] = Fingerprint({source, runtime});
  std::vector<GeneratedFile> files;
  files.push_back({names[0], std::move(source)});
  files.push_back({names[1], fill("templates/header/model.h.in")});
  files.push_back({names[2], std::move(runtime)});
  return files;
}

}  // namespace hlo2cpp
