#[[
add_hlo_library(<target> <module> [STATIC | SHARED] [NAME <name>] [KEEP_DENORMALS] [PROFILE]
                [CONSTANTS <argument>=<file.npy>...])

Makes a library from an HLO module. Its users include "<name>.h", where <name> is by default the
target's, as a C identifier.
#]]
function(add_hlo_library target module)
  cmake_parse_arguments(PARSE_ARGV 2 arg "STATIC;SHARED;KEEP_DENORMALS;PROFILE" "NAME" "CONSTANTS")
  set(call "add_hlo_library(${target})")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${call}: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(arg_STATIC AND arg_SHARED)
    message(FATAL_ERROR "${call}: choose STATIC or SHARED, not both")
  elseif(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "${call}: the generated code is C++, so add CXX to project()'s languages")
  endif()
  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER "${target}" arg_NAME)
  endif()

  cmake_path(ABSOLUTE_PATH module)
  set(inputs "${module}")
  set(options "")
  foreach(constant IN LISTS arg_CONSTANTS)
    if(NOT constant MATCHES "^([^=]+)=(.+)$")
      message(FATAL_ERROR "${call}: CONSTANTS needs <argument>=<file.npy>, not '${constant}'")
    endif()
    cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 OUTPUT_VARIABLE file)
    list(APPEND inputs "${file}")
    list(APPEND options --constant "${CMAKE_MATCH_1}=${file}")
  endforeach()
  if(arg_KEEP_DENORMALS)
    list(APPEND options --keep-denormals)
  endif()
  if(arg_PROFILE)
    list(APPEND options --profile)
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_generated")
  set(stem "${folder}/${arg_NAME}")
  add_custom_command(
    OUTPUT "${stem}.cc" "${stem}.h" "${stem}_runtime.h"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND hlo2cpp::hlo2cpp "${module}" -o "${stem}.cc" ${options}
    DEPENDS hlo2cpp::hlo2cpp ${inputs}
    COMMENT "Generating ${arg_NAME}.cc from ${module}"
    VERBATIM)

  if(NOT TARGET hwy::hwy)
    find_package(hwy CONFIG REQUIRED)
  endif()
  find_package(Threads REQUIRED)
  set(kind "")
  if(arg_STATIC)
    set(kind STATIC)
  elseif(arg_SHARED)
    set(kind SHARED)
  endif()
  add_library(${target} ${kind} "${stem}.cc" "${stem}.h")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_link_libraries(${target} PRIVATE hwy::hwy Threads::Threads)
  # In every configuration: Highway relies on inlining, and the kernels on IEEE arithmetic.
  target_compile_options(${target} PRIVATE -O2 -fno-fast-math -ffp-contract=off)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET default UNITY_BUILD OFF)
endfunction()
