#include "compiler/driver/module_file.h"

#include <utility>

#include "compiler/hlo/text/parser.h"
#include "compiler/hlo/text/recovery.h"
#include "compiler/hlo/verify/verifier.h"

namespace hlo2cpp {

llvm::Expected<ModuleFile> ModuleFile::Read(llvm::StringRef bytes, llvm::StringRef wanted,
                                            std::string& source) {
  ModuleFile file;
  if (!stablehlo::IsBinaryStableHlo(bytes)) {
    llvm::Expected<RecoveredText> recovered = RecoverModuleText(bytes, wanted);
    if (!recovered) return recovered.takeError();
    source = std::move(recovered->original);
    file.text_ = std::make_unique<const std::string>(std::move(recovered->text));
    if (!recovered->is_mlir) return file;
    bytes = *file.text_;
  }
  if (llvm::Error error = stablehlo::Source::Read(bytes, wanted).moveInto(file.stablehlo_))
    return error;
  return file;
}

llvm::Expected<Module> ModuleFile::ToModule(llvm::ArrayRef<std::string> ignored_attributes) const {
  if (stablehlo_) return stablehlo_->Convert(ignored_attributes);
  llvm::Expected<Module> module = ParseModule(*text_, ignored_attributes);
  if (!module) return module;
  if (llvm::Error error = Verify(*module)) return error;
  return module;
}

}  // namespace hlo2cpp
