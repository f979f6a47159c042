#include "compiler/emit/model_files.h"

#include "compiler/emit/embedded_files.h"
#include "compiler/emit/identifiers.h"
#include "compiler/emit/runtime_bundle.h"
#include "compiler/emit/text_template.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "runtime/overlap_check.h"

namespace hlo2cpp {
namespace {

constexpr const char* kHeaderTemplate = "templates/model.h.in";

constexpr size_t kWeightsFileBytes = 64;  // On any target, as the template asserts.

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

// Types that C++ lacks are passed as their bits.
std::string CppType(ElementType type) {
  if (type == ElementType::kF32) return "float";
  if (type == ElementType::kF64) return "double";
  if (IsComplex(type)) return "std::complex<" + CppType(RealType(type)) + ">";
  const bool is_signed = IsSigned(type) && BitWidth(type) >= 8;
  return (is_signed ? "int" : "uint") + std::to_string(8 * ByteWidth(type)) + "_t";
}

// Builds the lines that the templates have for each array.
class ArrayLists {
 public:
  explicit ArrayLists(TemplateValues& values) : values_(values) {}

  void AddAll(const Interface& interface) {
    for (const char* key : {"arrays", "dims", "complex"}) values_[key] = "";
    Begin("arg", "Args", interface.arguments);
    for (const InterfaceArray& argument : interface.arguments) {
      Add(argument, argument.shape.rank() == 0 ? kScalar : "Span<const ");
    }
    std::vector<int64_t> aliases(interface.results.size(), kNoAlias);
    for (const Alias& alias : interface.aliases) aliases[alias.result] = alias.argument;
    Begin("result", "Results", interface.results);
    for (const auto& [result, alias] : llvm::zip(interface.results, aliases)) {
      const std::string remark =
          alias == kNoAlias ? "" : ", may share " + CommentSafe(interface.arguments[alias].name);
      Add(result, "Span<", alias, remark);
    }
    Begin("weight", "Weights", interface.weights);
    for (const InterfaceArray& weight : interface.weights) Add(weight, "WeightSpan<");
  }

 private:
  static constexpr int64_t kNoAlias = -1;
  static constexpr const char* kScalar = "Scalar<";

  // Starts the arrays that the templates call `kind`, and the C++ interface holds in `structure`.
  void Begin(const std::string& kind, const std::string& structure,
             llvm::ArrayRef<InterfaceArray> arrays) {
    for (const char* list : {"_positions", "_fields", "_offsets"}) values_[kind + list] = "";
    kind_ = kind;
    structure_ = structure;
    std::vector<llvm::StringRef> names;
    for (const InterfaceArray& array : arrays) names.emplace_back(array.name);
    fields_ = PublicNames(names);
    added_ = 0;
  }

  // `wrapper` opens the field's type.
  void Add(const InterfaceArray& array, const std::string& wrapper, int64_t alias = kNoAlias,
           const std::string& remark = "") {
    const Shape& shape = array.shape;
    const std::string& field = fields_[added_++];
    const std::string comment =
        (field == array.name ? "" : CommentSafe(array.name) + " = ") + shape.ToString() + remark;
    const std::string position = llvm::StringRef(kind_ + "_" + field).upper();
    values_[kind_ + "_positions"] +=
        "  " + values_["NAME"] + "_" + position + ", /* " + comment + " */\n";

    std::string type = wrapper + CppType(shape.type());
    for (const int64_t size : shape.dims()) type += ", " + std::to_string(size);
    values_[kind_ + "_fields"] += "  " + type + "> " + field + ";  // " + comment + "\n";
    const int64_t scalar_bytes = wrapper == kScalar ? shape.byte_count() : 0;
    values_[kind_ + "_offsets"] += "    {offsetof(" + structure_ + ", " + field + "), " +
                                   std::to_string(scalar_bytes) + "},\n";
    if (IsComplex(shape.type())) values_["complex"] = "yes";

    const std::string columns[] = {
        Quoted(array.name), Quoted(Name(shape.type())),         std::to_string(shape.rank()),
        AddDims(shape),     std::to_string(shape.byte_count()), std::to_string(alias)};
    values_["arrays"] +=
        "    {" + llvm::join(std::begin(columns), std::end(columns), ", ") + "},\n";
  }

  // Returns a pointer to them.
  std::string AddDims(const Shape& shape) {
    if (shape.rank() == 0) return "nullptr";
    std::string row = "   ";
    for (const int64_t size : shape.dims()) row += " " + std::to_string(size) + ",";
    const auto [entry, is_new] = dims_offsets_.try_emplace(row, dims_count_);
    if (is_new) {
      values_["dims"] += row + "\n";
      dims_count_ += shape.rank();
    }
    return "kDims + " + std::to_string(entry->second);
  }

  TemplateValues& values_;
  std::string kind_;
  std::string structure_;
  std::vector<std::string> fields_;
  size_t added_ = 0;
  llvm::StringMap<int64_t> dims_offsets_;
  int64_t dims_count_ = 0;
};

std::string Declarations(const std::set<std::string>& user_functions) {
  std::string text;
  for (const std::string& name : user_functions)
    text += "int " + name + "(const hlo2cpp_call* call);\n";
  return text;
}

void AddRuntime(const Interface& interface, const ModelCode& code, TemplateValues& values) {
  std::set<std::string> headers = code.runtime_headers;
  headers.insert({"runtime/ieee_check-inl.h", "runtime/instance.h", "runtime/message.h"});
  if (code.is_parallel) headers.insert({"runtime/cores.h", "runtime/thread_pool.h"});
  if (!interface.weights.empty()) headers.insert("runtime/weights_file.h");
  RuntimeBundle bundle = BundleRuntime(headers);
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
std::string InterfaceFingerprint(const ModelCode& code, TemplateValues& values) {
  return Fingerprint({EmbeddedFile(kHeaderTemplate), values["arrays"], values["dims"],
                      values["arg_offsets"], values["result_offsets"], values["weight_offsets"],
                      code.is_profiled ? values["num_kernels"] : ""});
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

std::vector<GeneratedFile> GenerateFiles(const Interface& interface, ModelCode code,
                                         const ModelOptions& options) {
  const std::vector<std::string> names = GeneratedFileNames(options);
  const int64_t file_offset = code.Reserve(interface.weights.empty() ? 0 : kWeightsFileBytes);
  const size_t overlap_check_bytes =
      runtime::kOverlapCheckBytesPerRange *
      (interface.arguments.size() + interface.results.size() + interface.weights.size() + 1);
  const int64_t overlap_check_offset = code.Reserve(overlap_check_bytes);
  TemplateValues values = {
      {"name", options.name},
      {"NAME", llvm::StringRef(options.name).upper()},
      {"module", "'" + CommentSafe(interface.module_name) + "'"},
      {"version", std::string(Version())},
      {"source_file", names[0]},
      {"header_file", names[1]},
      {"runtime_file", names[2]},
      {"prepare", code.has_prepare ? "Prepare" : "/*prepare=*/nullptr"},
      {"arena_bytes", std::to_string(code.arena_bytes)},
      {"scratch_bytes", std::to_string(code.worker_scratch_bytes)},
      {"parallel", code.is_parallel ? "yes" : ""},
      {"weights", interface.weights.empty() ? "" : "yes"},
      {"weights_offset", std::to_string(code.weights_offset)},
      {"file_offset", std::to_string(file_offset)},
      {"overlap_check_bytes", std::to_string(overlap_check_bytes)},
      {"overlap_check_offset", std::to_string(overlap_check_offset)},
      {"user_functions", Declarations(code.user_functions)},
      {"profile", code.is_profiled ? "yes" : ""},
      {"profiler_offset", std::to_string(code.profiler_offset)},
      {"num_kernels", std::to_string(code.kernel_count)},
      {"profile_rows", code.profile_rows},
      {"denormals", options.keep_denormals ? "kKeep" : "kFlush"},
  };
  values["constants"] = std::move(code.constants);
  values["bulk_data"] = std::move(code.bulk_data);
  values["functions"] = std::move(code.functions);
  AddRuntime(interface, code, values);
  ArrayLists(values).AddAll(interface);
  values["fingerprint"] = InterfaceFingerprint(code, values);

  std::string source = FillTemplate(EmbeddedFile("templates/model.cc.in"), values);
  std::string runtime = FillTemplate(EmbeddedFile("templates/model_runtime.h.in"), values);
  values["code_fingerprint"] = Fingerprint({source, runtime});
  std::vector<GeneratedFile> files;
  files.push_back({names[0], std::move(source)});
  files.push_back({names[1], FillTemplate(EmbeddedFile(kHeaderTemplate), values)});
  files.push_back({names[2], std::move(runtime)});
  return files;
}

}  // namespace hlo2cpp
