# The scripts build all that they time. This is for linters and editors.
add_library(benchmark_sources OBJECT EXCLUDE_FROM_ALL kalman_eigen.cc peak.cc repeat_calls.cc)
target_link_libraries(benchmark_sources PRIVATE hlo2cpp_runtime)
