# `./dev fuzz` builds these with Clang, in the `fuzz` preset. Elsewhere they are for linters.
foreach(reader IN ITEMS hlo npy array_files)
  add_executable(${reader}_fuzzer EXCLUDE_FROM_ALL ${reader}_fuzzer.cc)
  target_link_libraries(${reader}_fuzzer PRIVATE hlo2cpp_commands)
  target_link_options(${reader}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
add_executable(stablehlo_fuzzer EXCLUDE_FROM_ALL stablehlo_fuzzer.cc)
target_link_libraries(stablehlo_fuzzer PRIVATE hlo2cpp_stablehlo)
target_link_options(stablehlo_fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(write_seeds EXCLUDE_FROM_ALL write_seeds.cc)
target_link_libraries(write_seeds PRIVATE hlo2cpp_driver hlo2cpp_test_support)
