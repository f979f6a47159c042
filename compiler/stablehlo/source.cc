#include "compiler/stablehlo/source.h"

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/verify/verifier.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/stablehlo/bytecode/reader.h"
#include "compiler/stablehlo/bytecode/tables.h"
#include "compiler/stablehlo/convert/entry.h"
#include "compiler/stablehlo/text/parser.h"

namespace hlo2cpp::stablehlo {
namespace {

// An elided constant is an argument, and a computation that is called might have a side effect.
bool MustStay(const Instruction& op) {
  const auto* call = op.GetIf<CustomCall>();
  return op.GetIf<ElidedConstant>() != nullptr || !op.callees.empty() ||
         (call != nullptr && call->has_side_effect);
}

}  // namespace

bool IsBinaryStableHlo(llvm::StringRef bytes) {
  return StartsWith(bytes, kBytecodeMagic) || IsExported(bytes);
}

llvm::Expected<std::unique_ptr<Source>> Source::Read(llvm::StringRef contents,
                                                     llvm::StringRef wanted) {
  auto source = std::make_unique<Source>();
  source->file_size_ = contents.size();
  if (llvm::Error error = source->ReadTree(contents)) return error;
  if (llvm::Error error = Functions::Of(source->tree_.top(), wanted).moveInto(source->functions_)) {
    return error;
  }
  const Exported* exported = source->exported_ ? &*source->exported_ : nullptr;
  if (llvm::Error error = SignatureOf(source->functions_, exported).moveInto(source->signature_)) {
    return error;
  }
  return source;
}

llvm::Error Source::ReadTree(llvm::StringRef contents) {
  if (StartsWith(contents, kBytecodeMagic)) return ReadBytecode(contents, contents, tree_);
  if (!IsExported(contents)) return ParseText(contents, tree_);
  if (llvm::Error error = ReadExported(contents).moveInto(exported_.emplace())) return error;
  return ReadBytecode(contents, exported_->bytecode, tree_);
}

llvm::Expected<Module> Source::Convert(llvm::ArrayRef<std::string> ignored_attributes) const {
  ConversionOptions options{ignored_attributes, file_size_, tree_.HasDynamicSizes(), 0};
  if (signature_.platform != nullptr) {
    if (!exported_) {
      return ErrorAt(functions_.entry().op().location,
                     "the module is for several platforms, and does not say which is the CPU; give "
                     "the file that jax.export serializes, or export with platforms=['cpu']");
    }
    options.platform = llvm::find(exported_->platforms, "cpu") - exported_->platforms.begin();
    if (options.platform == exported_->platforms.size()) {
      return ErrorAt({}, "the export is for the platforms " + ListNames(exported_->platforms) +
                             "; add 'cpu' to them");
    }
  }
  llvm::Expected<Module> module = ConvertModule(functions_, signature_, options);
  if (!module) return module;
  if (llvm::Error error = Verify(*module)) return error;
  // JAX leaves in a module what its function computed and did not use. As in XLA's own conversion,
  // that goes at once, so that a callback or a custom call among it is no reason to refuse the
  // rest.
  for (const auto& computation : module->computations)
    RemoveDeadInstructions(*computation, MustStay);
  return module;
}

}  // namespace hlo2cpp::stablehlo
