# Several models in one program, built as users build them.
add_hlo_library(awkward awkward.hlo)
add_hlo_library(wide wide.hlo SHARED)
add_hlo_library(halve_library halve.hlo NAME halve KEEP_DENORMALS)
add_hlo_library(profiled profiled.hlo PROFILE)

add_library(c_caller OBJECT c_caller.c)
set_target_properties(c_caller PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(c_caller PRIVATE -pedantic-errors)
target_link_libraries(c_caller PRIVATE halve_library)

add_executable(interface_test interface_test.cc layout_test.cc profile_test.cc)
target_include_directories(interface_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(interface_test PRIVATE
  awkward wide profiled halve_library c_caller GTest::gmock GTest::gtest_main)
add_test(NAME interface_test COMMAND interface_test)

foreach(name IN ITEMS compile_errors flags linking sparse stack)
  add_test(NAME ${name}_test COMMAND python3 -BS -m unittest tests.interface.${name}_test
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name}_test PROPERTIES
    ENVIRONMENT "HLO2CPP_EXECUTABLE=$<TARGET_FILE:hlo2cpp>")
endforeach()
