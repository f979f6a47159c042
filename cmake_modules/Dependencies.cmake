# What the hlo2cpp program is built from.
find_package(CLI11 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# Among several LLVMs, CMake's own search would take any. This prefers the system's default.
find_program(HLO2CPP_LLVM_CONFIG llvm-config)
mark_as_advanced(HLO2CPP_LLVM_CONFIG)
set(default_llvm "")
if(HLO2CPP_LLVM_CONFIG)
  execute_process(COMMAND "${HLO2CPP_LLVM_CONFIG}" --cmakedir
    OUTPUT_VARIABLE default_llvm OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM CONFIG REQUIRED HINTS "${default_llvm}")
if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "hlo2cpp needs LLVM 14 or later, not ${LLVM_PACKAGE_VERSION}; set LLVM_DIR")
endif()
