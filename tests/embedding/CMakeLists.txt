# Between them, the models cover each C++ standard. Most take the fallback target, which builds soonest.
function(add_strict_model target module standard)
  add_hlo_library(${target} ${module} ${ARGN} COMPILE_OPTIONS -Werror -fno-exceptions -fno-rtti)
  set_target_properties(${target} PROPERTIES CXX_STANDARD ${standard})
endfunction()

function(add_embedding_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;MODELS")
  add_executable(${name} ${arg_SOURCES})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE DATA_DIR="${CMAKE_CURRENT_SOURCE_DIR}/")
  target_link_libraries(${name} PRIVATE ${arg_MODELS} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_strict_model(net_bound net.hlo 17 PROFILE HLO2CPP_OPTIONS --bind=params*)
add_strict_model(net_fixed net.hlo 20 WEIGHTS net.npz DISPATCH NONE)
add_strict_model(calls calls.hlo 23 DISPATCH NONE
  CUSTOM_CALLS count=CountDown TopK=Describe)
add_strict_model(effects effects.hlo 17 DISPATCH NONE CUSTOM_CALLS note=Note)
add_embedding_test(embedding_test SOURCES weights_test.cc custom_call_test.cc effects_test.cc
  MODELS net_bound net_fixed calls effects)
set_target_properties(embedding_test PROPERTIES CXX_STANDARD 20)

add_strict_model(kept_world start.hlo 17 step.hlo STATE world* DISPATCH NONE)
add_strict_model(passed_world start.hlo 20 step.hlo DISPATCH NONE)
add_strict_model(tally tally.hlo 23 BIND scale offset STATE flags* wave DISPATCH NONE
  HLO2CPP_OPTIONS --custom-call=vet=Vet)
add_embedding_test(state_test SOURCES state_test.cc MODELS kept_world passed_world tally)
set_target_properties(state_test PROPERTIES CXX_STANDARD 20)

add_strict_model(sized stream.hlo 17 turn.hlo BOUNDS Frames=100 h=7 w=9 BIND gain STATE total PROFILE
  DISPATCH NONE)
add_embedding_test(sizes_test SOURCES sizes_test.cc MODELS sized)
target_include_directories(sizes_test PRIVATE ${PROJECT_SOURCE_DIR})

# These two replace the allocator, as a sanitizer would.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

add_strict_model(routines routines.hlo 20 DISPATCH NONE HLO2CPP_OPTIONS --bind=w,filter)
add_strict_model(threadless ../interface/wide.hlo 23 DISPATCH NONE NO_THREADS)
add_strict_model(streaming ${PROJECT_SOURCE_DIR}/examples/amplifier/amplifier.hlo 17 DISPATCH NONE
  BOUNDS frames=32)
add_embedding_test(real_time_test SOURCES real_time_test.cc
  MODELS routines sized streaming threadless ${CMAKE_DL_LIBS})
target_include_directories(real_time_test PRIVATE ${PROJECT_SOURCE_DIR})

# Only built: UBSan's checks bring warnings of their own.
add_strict_model(checked routines.hlo 17 DISPATCH NONE)
target_compile_options(checked PRIVATE -fsanitize=undefined -O0)

add_strict_model(raced routines.hlo 23 DISPATCH NONE HLO2CPP_OPTIONS --bind=w,filter)
add_strict_model(raced_wide ../interface/wide.hlo 17 PROFILE)
foreach(model IN ITEMS raced raced_wide)
  target_compile_options(${model} PUBLIC -fsanitize=thread)
  target_link_options(${model} PUBLIC -fsanitize=thread)
endforeach()
add_embedding_test(race_test SOURCES race_test.cc MODELS raced raced_wide)
