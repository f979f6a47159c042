#[[
add_hlo_library(<target> <module>... [STATIC | SHARED] [NAME <name>]
                [CONSTANTS <argument>=<file.npy>...] [WEIGHTS <file>...]
                [BIND <argument>...] [STATE <argument>...] [INITIAL <file>]
                [PREFIXES <function>=<prefix>...] [SPARSE <result>...]
                [BOUNDS <size>=<n>...] [SIZES <size>=<n>...]
                [DISPATCH <instruction set>... | DISPATCH NONE]
                [FAST_MATH] [FREESTANDING] [KEEP_DENORMALS] [NO_THREADS] [PROFILE] [MPI]
                [CUSTOM_CALLS <target>=<symbol>...] [DROP_CALLBACKS] [IGNORE_ATTRIBUTES <name>...]
                [HLO2CPP_OPTIONS <option>...] [COMPILE_OPTIONS <option>...])

Makes a library from modules of HLO or StableHLO. Its users include "<name>.h", where <name> is by
default the target's, as a C identifier. The manual is cmake.md, among hlo2cpp's documents.
#]]
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/UseHighway.cmake")

# Refuses text that would not reach hlo2cpp as one literal word. Even under VERBATIM, CMake splits
# lists, evaluates $<...>, and leaves $(...), {a,b} and a lone operator to the build tool's shell.
function(_hlo2cpp_check_word call word)
  set(pair "${word};end")
  list(LENGTH pair length)
  if(word MATCHES "[;\"\\|`\n\r\t]|[$][(<]|[{]")
    message(FATAL_ERROR "${call}: a build command cannot hold the '${CMAKE_MATCH_0}' in '${word}'")
  elseif(NOT length EQUAL 2)
    message(FATAL_ERROR "${call}: a build command cannot hold the unpaired bracket in '${word}'")
  elseif(word MATCHES "^[0-9]*[<>&]+[0-9]*$")
    message(FATAL_ERROR "${call}: a build command cannot hold the shell's operator '${word}'")
  endif()
endfunction()

# Sets `inputs` and `options` from the caller's parsed arguments.
function(_hlo2cpp_command_line call)
  set(inputs "")
  set(options "")
  foreach(constant IN LISTS arg_CONSTANTS)
    _hlo2cpp_check_word("${call}" "${constant}")
    if(NOT constant MATCHES "^([^=]+)=(.+)$")
      message(FATAL_ERROR "${call}: CONSTANTS needs <argument>=<file.npy>, not '${constant}'")
    endif()
    cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 OUTPUT_VARIABLE file)
    list(APPEND inputs "${file}")
    list(APPEND options "--constant=${CMAKE_MATCH_1}=${file}")
  endforeach()
  foreach(file IN LISTS arg_WEIGHTS)
    _hlo2cpp_check_word("${call}" "${file}")
    set(function "")
    if(module_count GREATER 1 AND file MATCHES "^([a-z0-9_]+=)(.+)$")
      set(function "${CMAKE_MATCH_1}")
      set(file "${CMAKE_MATCH_2}")
    endif()
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND inputs "${file}")
    list(APPEND options "--weights=${function}${file}")
  endforeach()
  if(DEFINED arg_INITIAL)
    _hlo2cpp_check_word("${call}" "${arg_INITIAL}")
    cmake_path(ABSOLUTE_PATH arg_INITIAL)
    list(APPEND inputs "${arg_INITIAL}")
    list(APPEND options "--initial=${arg_INITIAL}")
  endif()
  foreach(keyword flag IN ZIP_LISTS list_keywords list_flags)
    foreach(value IN LISTS arg_${keyword})
      _hlo2cpp_check_word("${call}" "${value}")
      list(APPEND options "${flag}=${value}")
    endforeach()
  endforeach()
  foreach(keyword flag IN ZIP_LISTS switch_keywords switch_flags)
    if(arg_${keyword})
      list(APPEND options ${flag})
    endif()
  endforeach()
  foreach(option IN LISTS arg_HLO2CPP_OPTIONS)
    _hlo2cpp_check_word("${call}" "${option}")
    if(option MATCHES "^(-o|--(output|name|emit|depfile)(=|$))")
      message(FATAL_ERROR "${call}: HLO2CPP_OPTIONS cannot have '${option}', since the outputs "
        "are set by NAME, STATIC and SHARED")
    endif()
    list(APPEND options "${option}")
  endforeach()
  set(inputs "${inputs}" PARENT_SCOPE)
  set(options "${options}" PARENT_SCOPE)
endfunction()

# The kernels rely on IEEE arithmetic, whatever the project or a linked target asks for. Only a
# source file's own options follow all others, and are never dropped as duplicates.
function(_hlo2cpp_keep_arithmetic source)
  set(options -fno-fast-math -fno-unsafe-math-optimizations -ffp-contract=off)
  # With these too the source needs no pragma, under which GCC is slow.
  list(APPEND options -fno-tree-vectorize -fno-tree-slp-vectorize -fno-delete-null-pointer-checks)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND options -fno-tree-loop-vectorize -fno-single-precision-constant)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC spills AVX's vectors as if the stack of Windows were aligned for them.
    list(APPEND options -Wa,-muse-unaligned-vector-move)
  endif()
  if(MSVC)
    set(options /fp:precise /bigobj)
  elseif(arg_FREESTANDING) # A square root is then one instruction, and links no errno.
    list(APPEND options -fno-math-errno)
  endif()
  set_source_files_properties("${source}" PROPERTIES
    COMPILE_OPTIONS "${options}" COMPILE_DEFINITIONS HLO2CPP_FLAGS_ARE_SET)
endfunction()

# Links MPI if the caller has asked for it, or if a module that exists already is partitioned.
function(_hlo2cpp_use_mpi target)
  set(sign "hlo2cpp_shardings=|(all-(gather|reduce|to-all)|collective-(broadcast|permute)|reduce-scatter|(partition|replica)-id)(-start)?[(]")
  foreach(module IN LISTS modules)
    if(EXISTS "${module}" AND NOT IS_DIRECTORY "${module}")
      file(STRINGS "${module}" header LIMIT_COUNT 1 LIMIT_INPUT 4000000 REGEX "HloModule")
      if(header MATCHES "num_partitions=([2-9]|1[0-9])")
        file(STRINGS "${module}" line LIMIT_COUNT 1 REGEX "${sign}")
        if(NOT line STREQUAL "")
          set(arg_MPI TRUE)
        endif()
      endif()
    endif()
  endforeach()
  if(arg_MPI)
    find_package(MPI REQUIRED COMPONENTS CXX)
    target_link_libraries(${target} PUBLIC MPI::MPI_CXX)
  endif()
endfunction()

function(add_hlo_library target)
  set(call "add_hlo_library(${target})")
  # The keywords that only stand for a flag of hlo2cpp's.
  set(switch_keywords DROP_CALLBACKS FAST_MATH FREESTANDING KEEP_DENORMALS PROFILE)
  set(switch_flags --drop-callbacks --fast-math --freestanding --keep-denormals --profile)
  set(list_keywords BIND STATE SPARSE PREFIXES BOUNDS SIZES CUSTOM_CALLS IGNORE_ATTRIBUTES)
  set(list_flags --bind --state --sparse --prefix --bound --size --custom-call --ignore-attribute)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;SHARED;NO_THREADS;MPI;${switch_keywords}"
    "NAME;INITIAL" "CONSTANTS;WEIGHTS;DISPATCH;HLO2CPP_OPTIONS;COMPILE_OPTIONS;${list_keywords}")
  list(LENGTH arg_UNPARSED_ARGUMENTS module_count)
  if(NOT target MATCHES "^[A-Za-z0-9_.+-]+$")
    message(FATAL_ERROR "${call}: a target's name has only letters, digits and _ . + -")
  elseif(module_count EQUAL 0)
    message(FATAL_ERROR "${call}: the module is missing; put it after the target's name")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    list(GET arg_KEYWORDS_MISSING_VALUES 0 keyword)
    message(FATAL_ERROR "${call}: ${keyword} needs a value")
  elseif(arg_STATIC AND arg_SHARED)
    message(FATAL_ERROR "${call}: choose STATIC or SHARED, not both")
  elseif(arg_FREESTANDING AND DEFINED arg_DISPATCH)
    message(FATAL_ERROR "${call}: FREESTANDING code has no vectors, so it takes no DISPATCH")
  elseif(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "${call}: the generated code is C++, so add CXX to project()'s languages")
  endif()
  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER "${target}" arg_NAME)
  endif()
  if(NOT arg_NAME MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    message(FATAL_ERROR "${call}: the model's name '${arg_NAME}' must be a letter and then "
      "letters, digits or underscores; set it with NAME")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_generated")
  foreach(path IN ITEMS folder CMAKE_CURRENT_SOURCE_DIR)
    _hlo2cpp_check_word("${call}" "${${path}}")
  endforeach()
  set(modules "")
  foreach(module IN LISTS arg_UNPARSED_ARGUMENTS)
    _hlo2cpp_check_word("${call}" "${module}")
    # A misspelt keyword would otherwise show only at build time, as a file that is missing.
    if(modules AND NOT module MATCHES "[./]")
      message(FATAL_ERROR "${call}: '${module}' is neither an option nor a module's file")
    endif()
    cmake_path(ABSOLUTE_PATH module)
    list(APPEND modules "${module}")
  endforeach()
  _hlo2cpp_command_line("${call}")
  set(stem "${folder}/${arg_NAME}")
  set(without_globbing "") # CMake does not quote ? or [ for the shell.
  if(CMAKE_HOST_UNIX)
    set(without_globbing set -f &&)
  endif()
  # Only hlo2cpp knows which files its options or an index of shards name. Otherwise it is not
  # asked, since Ninja takes a path with ' # $ & or * in a depfile for one that has always changed.
  set(depfile "")
  if(DEFINED arg_HLO2CPP_OPTIONS OR arg_WEIGHTS MATCHES "\\.json(;|$)")
    set(depfile DEPFILE "${stem}.d")
    list(APPEND options "--depfile=${stem}.d")
  endif()
  add_custom_command(
    OUTPUT "${stem}.cc" "${stem}.h" "${stem}_runtime.h"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND ${without_globbing} "$<TARGET_FILE:hlo2cpp::hlo2cpp>" ${modules} -o "${stem}.cc" ${options}
    DEPENDS hlo2cpp::hlo2cpp ${modules} ${inputs}
    ${depfile}
    COMMENT "Generating ${arg_NAME}.cc with hlo2cpp"
    VERBATIM)

  set(kind "")
  if(arg_STATIC)
    set(kind STATIC)
  elseif(arg_SHARED)
    set(kind SHARED)
  endif()
  add_library(${target} ${kind} "${stem}.cc" "${stem}.h")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_compile_features(${target} PUBLIC cxx_std_17)
  set_target_properties(${target} PROPERTIES PUBLIC_HEADER "${stem}.h"
    CXX_VISIBILITY_PRESET default UNITY_BUILD OFF)
  if(NOT CMAKE_SYSTEM_NAME MATCHES "^Generic") # Bare metal has no loader.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  get_target_property(type ${target} TYPE)
  if(WIN32 AND type STREQUAL "STATIC_LIBRARY") # Whatever links it should not export it.
    target_compile_definitions(${target} PRIVATE HLO2CPP_STATIC)
  endif()
  if(MSVC) # It refuses to optimise beside a debug build's checks.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:/O2> ${arg_COMPILE_OPTIONS})
  else()
    # In every configuration, since Highway relies on inlining.
    target_compile_options(${target} PRIVATE -O2 ${arg_COMPILE_OPTIONS})
    # Or else a shared library would make each program that loads it flush denormals.
    target_link_options(${target} PRIVATE -O2 -fno-fast-math -fno-unsafe-math-optimizations)
  endif()
  _hlo2cpp_keep_arithmetic("${stem}.cc")
  if(arg_FREESTANDING)
    if(NOT MSVC)
      target_compile_options(${target} PRIVATE
        -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
    endif()
    return()
  endif()
  _hlo2cpp_use_highway("${call}" ${target} "${arg_DISPATCH}")
  _hlo2cpp_use_mpi(${target})

  if(arg_NO_THREADS)
    target_compile_definitions(${target} PRIVATE HLO2CPP_NO_THREADS)
  elseif(NOT EMSCRIPTEN AND NOT WIN32) # On the web, -pthread is a choice for the whole program.
    find_package(Threads REQUIRED)
    target_link_libraries(${target} PRIVATE Threads::Threads)
  endif()
endfunction()
