# Gives a generated library its Highway, and the instruction sets to build for.
cmake_policy(VERSION 3.21)

# Sets `variable` to the folder of the Highway that came with the program, as in the wheel, or to "".
function(_hlo2cpp_find_bundled_highway variable)
  set(${variable} "" PARENT_SCOPE)
  get_target_property(is_imported hlo2cpp::hlo2cpp IMPORTED)
  if(is_imported)
    get_target_property(program hlo2cpp::hlo2cpp LOCATION)
    file(REAL_PATH "${program}" program)
    cmake_path(SET folder NORMALIZE "${program}/../../share/hlo2cpp/highway")
    if(IS_DIRECTORY "${folder}")
      set(${variable} "${folder}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Compiles what dispatching calls into the library itself. So it suits any processor and system, and
# whoever links to an installed library needs no Highway.
function(_hlo2cpp_compile_highway target folder)
  set(sources abort.cc per_target.cc targets.cc)
  list(TRANSFORM sources PREPEND "${folder}/source/hwy/")
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} SYSTEM PRIVATE "${folder}/include" "${folder}/source")
  # A shared library must not offer these to code that was built for another version of Highway.
  set_source_files_properties(${sources} PROPERTIES
    COMPILE_OPTIONS "-w;$<$<NOT:$<PLATFORM_ID:Windows>>:-fvisibility=hidden>")
endfunction()

# Highway's headers are the same for every processor, so the host's will do in a cross build.
function(_hlo2cpp_use_highway_headers call target bundled)
  find_path(HLO2CPP_HIGHWAY_INCLUDE_DIR hwy/highway.h
    HINTS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH PATHS /usr/local /usr PATH_SUFFIXES include
    DOC "The folder that holds hwy/highway.h" CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT HLO2CPP_HIGHWAY_INCLUDE_DIR AND bundled)
    target_include_directories(${target} SYSTEM PRIVATE "${bundled}/include")
    return()
  elseif(NOT HLO2CPP_HIGHWAY_INCLUDE_DIR)
    message(FATAL_ERROR "${call}: cannot find hwy/highway.h. Install Highway (on Debian, "
      "libhwy-dev), or set HLO2CPP_HIGHWAY_INCLUDE_DIR")
  endif()
  # Through a link, since the host's C library may lie beside them.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_highway")
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${HLO2CPP_HIGHWAY_INCLUDE_DIR}/hwy" "${folder}/hwy" SYMBOLIC)
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()

# `dispatch` is add_hlo_library()'s DISPATCH.
function(_hlo2cpp_use_highway call target dispatch)
  if(EMSCRIPTEN) # A WebAssembly module cannot ask what its engine supports.
    set(dispatch NONE)
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16) # Older Clangs miscompile it.
      target_compile_options(${target} PRIVATE -msimd128)
    endif()
  endif()
  set(known AVX3 AVX2 SSE4 SSSE3 SVE NEON WASM)
  set(wanted "${dispatch}")
  if(dispatch STREQUAL "NONE")
    set(wanted "${known}")
  endif()
  set(bits "HWY_EMU128|HWY_SCALAR")
  foreach(name IN LISTS wanted)
    if(NOT name IN_LIST known)
      list(JOIN known ", " names)
      message(FATAL_ERROR "${call}: DISPATCH takes any of ${names}, or NONE alone; not '${name}'")
    endif()
    string(APPEND bits "|HWY_${name}")
  endforeach()
  if("NEON" IN_LIST wanted)
    string(APPEND bits "|HWY_NEON*2") # HWY_NEON_WITHOUT_AES, which Highway 1.0.3 does not name.
  endif()
  if(wanted)
    target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(~(${bits}))")
  endif()

  if(NOT TARGET hwy::hwy AND NOT TARGET hwy AND NOT dispatch STREQUAL "NONE")
    find_package(hwy 1.0.3 CONFIG QUIET)
  endif()
  set(highway "")
  if(TARGET hwy::hwy)
    set(highway hwy::hwy)
  elseif(TARGET hwy) # Highway as a subproject.
    set(highway hwy)
  endif()
  # The last choice, since the rest of the program may use the system's.
  _hlo2cpp_find_bundled_highway(bundled)

  if(dispatch STREQUAL "NONE")
    # Highway's assertions would call its library, and its AVX2 would wait for -maes.
    target_compile_definitions(${target} PRIVATE
      HWY_COMPILE_ONLY_STATIC HWY_IS_DEBUG_BUILD=0 HWY_DISABLE_PCLMUL_AES)
    if(highway)
      target_include_directories(${target} SYSTEM PRIVATE
        "$<TARGET_PROPERTY:${highway},INTERFACE_INCLUDE_DIRECTORIES>")
    else()
      _hlo2cpp_use_highway_headers("${call}" ${target} "${bundled}")
    endif()
  elseif(highway)
    target_link_libraries(${target} PRIVATE ${highway})
  elseif(bundled)
    _hlo2cpp_compile_highway(${target} "${bundled}")
  else()
    message(FATAL_ERROR "${call}: cannot find Highway 1.0.3 or later for "
      "${CMAKE_SYSTEM_PROCESSOR}. Install it (on Debian, libhwy-dev) or set hwy_DIR; or say "
      "DISPATCH NONE, which needs only its headers")
  endif()
endfunction()
