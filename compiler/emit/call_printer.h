// Prints the steps that are one call: of a kernel, or of the runtime.
#ifndef HLO2CPP_COMPILER_EMIT_CALL_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_CALL_PRINTER_H_

#include <string>
#include <utility>

#include "compiler/emit/pointers.h"

namespace hlo2cpp {

class CallPrinter {
 public:
  CallPrinter(const Program& program, Definitions& definitions, ModelCode& code, CodeWriter& out,
              Pointers& pointers)
      : program_(program), definitions_(definitions), code_(code), out_(out), pointers_(pointers) {}

  // Returns what it was.
  bool SetInLoop(bool is_in_loop) { return std::exchange(is_in_loop_, is_in_loop); }

  void PrintKernel(const Step& step, int64_t tile_count);
  // `tiles` is the step that it is a part of, or null.
  void PrintProduct(const Step& step, const Step* tiles);
  void PrintConvolution(const Step& step);
  void PrintRoutine(const Step& step);
  // Fills the table of a routine, product or convolution.
  void PrintPreparation(const Step& step);
  void PrintCopy(const Buffer& source, const Buffer& target);

 private:
  const Buffer& BufferOf(Value value) const { return *program_.buffer_of.lookup(value); }
  std::string Pointer(Value value) { return pointers_.Of(BufferOf(value)); }
  std::string RoutinePointer(Value value);
  std::string KernelCall(const Kernel& kernel, const Step& step);
  std::string TileAddress(const Step& product, int64_t tile_count, Value value,
                          const Index& offset);
  void PrintBlockedCall(const Step& step, const Step* tiles, const std::string& function,
                        const std::string& shape);

  const Program& program_;
  Definitions& definitions_;
  ModelCode& code_;
  CodeWriter& out_;
  Pointers& pointers_;
  bool is_in_loop_ = false;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CALL_PRINTER_H_
