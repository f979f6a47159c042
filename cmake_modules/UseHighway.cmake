# Gives a generated library its Highway, and the instruction sets to build for.
cmake_policy(VERSION 3.21)

# Highway's headers are the same for every processor, so the host's will do in a cross build.
function(_hlo2cpp_use_highway_headers call target)
  find_path(HLO2CPP_HIGHWAY_INCLUDE_DIR hwy/highway.h
    HINTS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH PATHS /usr/local /usr PATH_SUFFIXES include
    DOC "The folder that holds hwy/highway.h" CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT HLO2CPP_HIGHWAY_INCLUDE_DIR)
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

  if(dispatch STREQUAL "NONE")
    # Highway's assertions would call its library, and its AVX2 would wait for -maes.
    target_compile_definitions(${target} PRIVATE
      HWY_COMPILE_ONLY_STATIC HWY_IS_DEBUG_BUILD=0 HWY_DISABLE_PCLMUL_AES)
    if(highway)
      target_include_directories(${target} SYSTEM PRIVATE
        "$<TARGET_PROPERTY:${highway},INTERFACE_INCLUDE_DIRECTORIES>")
    else()
      _hlo2cpp_use_highway_headers("${call}" ${target})
    endif()
  elseif(highway)
    target_link_libraries(${target} PRIVATE ${highway})
  else()
    message(FATAL_ERROR "${call}: cannot find Highway 1.0.3 or later for "
      "${CMAKE_SYSTEM_PROCESSOR}. Install it (on Debian, libhwy-dev) or set hwy_DIR; or say "
      "DISPATCH NONE, which needs only its headers")
  endif()
endfunction()
