find_package(GTest CONFIG REQUIRED)

# A kind of suite: the settings that its programs share, and GoogleTest precompiled with them.
function(hlo2cpp_add_suite_kind kind)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;LIBRARIES;HEADERS")
  add_library(${kind}_suite INTERFACE)
  target_compile_options(${kind}_suite INTERFACE ${arg_OPTIONS})
  target_link_libraries(${kind}_suite INTERFACE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  if(HLO2CPP_PRECOMPILE_HEADERS)
    file(CONFIGURE OUTPUT empty.cc CONTENT "")
    add_library(${kind}_suite_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cc)
    target_link_libraries(${kind}_suite_headers PRIVATE ${kind}_suite)
    target_precompile_headers(${kind}_suite_headers PRIVATE <gmock/gmock.h> ${arg_HEADERS})
  endif()
endfunction()

# Tests of the compiler spend their time in its libraries, so their own code is left unoptimised.
hlo2cpp_add_suite_kind(compiler OPTIONS -O0 LIBRARIES hlo2cpp_hlo
  HEADERS ${PROJECT_SOURCE_DIR}/compiler/precompiled.h)
target_compile_definitions(compiler_suite INTERFACE HLO2CPP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
hlo2cpp_add_suite_kind(runtime LIBRARIES hlo2cpp_runtime)

# One test program a folder, from all of the folder's sources. Further arguments are libraries.
function(hlo2cpp_add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(NOT sources)
    return()
  endif()
  set(kind compiler)
  if(folder MATCHES "^runtime")
    set(kind runtime)
  endif()
  string(REPLACE "/" "_" name ${folder}_test)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} ${kind}_suite)
  if(HLO2CPP_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM ${kind}_suite_headers)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(hlo2cpp_test_support STATIC ${support_sources})
target_compile_options(hlo2cpp_test_support PRIVATE -O0)
target_link_libraries(hlo2cpp_test_support PUBLIC hlo2cpp_eval)

foreach(layer IN ITEMS hlo arrays eval index routines passes lower emit driver commands)
  hlo2cpp_add_suite(${layer} hlo2cpp_${layer})
endforeach()
foreach(stage IN ITEMS schedule ir transforms) # These take their modules through the back end.
  hlo2cpp_add_suite(${stage} hlo2cpp_driver)
endforeach()
hlo2cpp_add_suite(stablehlo hlo2cpp_driver)
target_sources(eval_test PRIVATE runtime/linalg/dense.cc runtime/linalg/samples.cc)
target_link_libraries(eval_test PRIVATE hlo2cpp_test_support)
target_compile_definitions(commands_test PRIVATE HLO2CPP_PROGRAM="$<TARGET_FILE:hlo2cpp>")
add_dependencies(commands_test hlo2cpp)

add_library(hlo2cpp_test_batch STATIC batch/batch.cc)
target_link_libraries(hlo2cpp_test_batch PUBLIC hlo2cpp_driver hwy::hwy ${CMAKE_DL_LIBS} compiler_suite)
hlo2cpp_add_suite(end_to_end hlo2cpp_test_batch hlo2cpp_test_support)
hlo2cpp_add_suite(random hlo2cpp_test_batch)

file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} runtime/*)
foreach(folder IN ITEMS runtime ${parts})
  hlo2cpp_add_suite(${folder})
endforeach()

add_subdirectory(embedding)
add_subdirectory(fuzz)
add_subdirectory(interface)
add_subdirectory(lint)
add_subdirectory(released)
if(HLO2CPP_INSTALL AND PROJECT_IS_TOP_LEVEL)
  add_test(NAME cmake_test COMMAND python3 -BS -m unittest tests.cmake.cmake_test
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(cmake_test PROPERTIES
    ENVIRONMENT "HLO2CPP_BUILD_DIR=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")
endif()
