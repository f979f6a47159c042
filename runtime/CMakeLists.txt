# The runtime as ordinary headers, for tests and benchmarks. Generated code gets its own copy.
add_library(hlo2cpp_runtime INTERFACE)
target_include_directories(hlo2cpp_runtime INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(hlo2cpp_runtime INTERFACE -O2 -ffp-contract=off)
target_link_libraries(hlo2cpp_runtime INTERFACE hwy::hwy Threads::Threads)
