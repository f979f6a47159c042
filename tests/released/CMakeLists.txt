# A user's program that has every public name. A release may add to this folder, but what is here
# must keep building and passing as it is.
add_hlo_library(meter_library meter.hlo STATIC NAME meter
  CONSTANTS constant=constant.npy WEIGHTS fixed.safetensors
  DISPATCH NONE KEEP_DENORMALS NO_THREADS PROFILE
  HLO2CPP_OPTIONS --bind bound --custom-call count=CountElements
  COMPILE_OPTIONS -Werror)
add_hlo_library(mixer mixer.hlo SHARED DISPATCH AVX3 AVX2 SSE4 SSSE3 SVE NEON WASM)

add_executable(released_test c_user.c cpp_user_test.cc)
target_compile_options(released_test PRIVATE -O0)
target_compile_definitions(released_test PRIVATE
  BOUND_WEIGHTS="${CMAKE_CURRENT_SOURCE_DIR}/bound.safetensors")
target_link_libraries(released_test PRIVATE meter_library mixer GTest::gmock GTest::gtest_main)
add_test(NAME released_test COMMAND released_test)

add_test(NAME released_commands_test COMMAND python3 -BS -m unittest tests.released.commands_test
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(released_commands_test PROPERTIES
  ENVIRONMENT "HLO2CPP_EXECUTABLE=$<TARGET_FILE:hlo2cpp>")
