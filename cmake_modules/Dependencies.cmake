# What the hlo2cpp program is built from.
find_package(CLI11 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# libzip's own CMake package fails unless its command-line tools are installed too.
find_path(HLO2CPP_LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(HLO2CPP_LIBZIP_LIBRARY zip REQUIRED)
mark_as_advanced(HLO2CPP_LIBZIP_INCLUDE_DIR HLO2CPP_LIBZIP_LIBRARY)
add_library(hlo2cpp_libzip UNKNOWN IMPORTED)
set_target_properties(hlo2cpp_libzip PROPERTIES IMPORTED_LOCATION "${HLO2CPP_LIBZIP_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${HLO2CPP_LIBZIP_INCLUDE_DIR}"
  INTERFACE_LINK_LIBRARIES ZLIB::ZLIB) # In case it is static.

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
