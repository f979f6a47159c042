# One program a source, for this machine's best target. Each is built only when asked for by name.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE -march=native)
  target_link_libraries(${name} PRIVATE hlo2cpp_runtime ${CMAKE_DL_LIBS})
endforeach()
