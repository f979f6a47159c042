// The headers of other projects that most of the compiler's sources include. No source relies on
// this file: it only shortens the build.
#ifndef HLO2CPP_COMPILER_PRECOMPILED_H_
#define HLO2CPP_COMPILER_PRECOMPILED_H_

#include <algorithm>
#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#endif  // HLO2CPP_COMPILER_PRECOMPILED_H_
