# products.py builds all that it times, once for each target. This is for linters and editors.
add_library(peak OBJECT EXCLUDE_FROM_ALL peak.cc)
target_link_libraries(peak PRIVATE hlo2cpp_runtime)
