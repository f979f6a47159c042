add_hlo_library(amplifier amplifier.hlo BOUNDS frames=512)
add_executable(amplifier_app app.cc)
target_link_libraries(amplifier_app PRIVATE amplifier)
target_compile_definitions(amplifier_app PRIVATE EXPECTED="${CMAKE_CURRENT_SOURCE_DIR}/expected.txt")
