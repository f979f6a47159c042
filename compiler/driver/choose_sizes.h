// Gives a module's size variables the bounds and values that --bound and --size say, and makes
// those of one name one across a library.
#ifndef HLO2CPP_COMPILER_DRIVER_CHOOSE_SIZES_H_
#define HLO2CPP_COMPILER_DRIVER_CHOOSE_SIZES_H_

#include <cstdint>
#include <map>
#include <string>

#include "compiler/emit/interface.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// By the user's names. No number is negative, or above Extent::kUnbounded.
struct SizeOptions {
  std::map<std::string, int64_t> bounds;
  // A variable that has no bound is fixed. One that has is only run at this value, by a command.
  std::map<std::string, int64_t> values;
};

// Takes a module as it was read, and verifies it again. Returns the variables that are left.
llvm::Expected<LibrarySizes> ChooseSizes(const SizeOptions& options, Module& module);

// Fails if the options name any variable but these.
llvm::Error CheckSizesExist(const SizeOptions& options, llvm::ArrayRef<std::string> names);

// Each variable gets the range that suits all of the parts, and a name that is safe in C++.
llvm::Expected<LibrarySizes> MergeSizes(llvm::ArrayRef<LibrarySizes> parts);
// Replaces the module's `own` variables by the merged ones.
void AdoptSizes(const LibrarySizes& own, const LibrarySizes& merged, Module& module);

// Fails if a variable is in the shape of `array`, which therefore "cannot be `role`".
llvm::Error CheckShapeIsFixed(const InterfaceArray& array, const LibrarySizes& sizes,
                              const llvm::Twine& role);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_CHOOSE_SIZES_H_
