# One library a folder, linked only to the folders that it may include.
function(hlo2cpp_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(hlo2cpp_${name} STATIC ${sources})
  target_link_libraries(hlo2cpp_${name} PUBLIC ${ARGN})
  if(HLO2CPP_PRECOMPILE_HEADERS AND name STREQUAL "hlo")
    target_precompile_headers(hlo2cpp_hlo PRIVATE precompiled.h)
  elseif(HLO2CPP_PRECOMPILE_HEADERS)
    target_precompile_headers(hlo2cpp_${name} REUSE_FROM hlo2cpp_hlo)
  endif()
endfunction()

hlo2cpp_add_layer(hlo LLVMSupport)
target_include_directories(hlo2cpp_hlo PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(hlo2cpp_hlo SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
hlo2cpp_add_layer(arrays hlo2cpp_hlo hlo2cpp_libzip)
hlo2cpp_add_layer(eval hlo2cpp_hlo)
hlo2cpp_add_layer(index hlo2cpp_hlo)
hlo2cpp_add_layer(cost hlo2cpp_hlo)
hlo2cpp_add_layer(routines hlo2cpp_cost hlo2cpp_index)
hlo2cpp_add_layer(passes hlo2cpp_eval hlo2cpp_routines)
hlo2cpp_add_layer(stablehlo hlo2cpp_passes)
hlo2cpp_add_layer(schedule hlo2cpp_passes)
hlo2cpp_add_layer(ir hlo2cpp_passes)
hlo2cpp_add_layer(lower hlo2cpp_schedule hlo2cpp_ir)
hlo2cpp_add_layer(transforms hlo2cpp_ir)
hlo2cpp_add_layer(emit hlo2cpp_ir)
hlo2cpp_add_layer(host hlo2cpp_emit ZLIB::ZLIB ${CMAKE_DL_LIBS})
hlo2cpp_add_layer(driver hlo2cpp_arrays hlo2cpp_host hlo2cpp_lower hlo2cpp_stablehlo
  hlo2cpp_transforms)
hlo2cpp_add_layer(commands hlo2cpp_driver)

# The runtime and the templates travel inside the program.
file(GLOB_RECURSE embedded_paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/runtime/*.h ${PROJECT_SOURCE_DIR}/templates/*.in)
list(JOIN embedded_paths "\n" embedded_list)
file(CONFIGURE OUTPUT embedded_files.txt CONTENT "${embedded_list}\n")
list(TRANSFORM embedded_paths PREPEND ${PROJECT_SOURCE_DIR}/)
set(embed_script ${PROJECT_SOURCE_DIR}/cmake_modules/EmbedFiles.cmake)
set(embed_template ${CMAKE_CURRENT_SOURCE_DIR}/emit/embedded_files.cc.in)
add_custom_command(
  OUTPUT embedded_files.cc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST=embedded_files.txt
    -DTEMPLATE=${embed_template} -DVERSION=${PROJECT_VERSION} -DOUTPUT=embedded_files.cc
    -P ${embed_script}
  DEPENDS ${embedded_paths} ${embed_script} ${embed_template}
    ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.txt
  VERBATIM)
target_sources(hlo2cpp_emit PRIVATE embedded_files.cc)

add_executable(hlo2cpp commands/main.cc)
add_executable(hlo2cpp::hlo2cpp ALIAS hlo2cpp)
target_link_libraries(hlo2cpp PRIVATE hlo2cpp_commands CLI11::CLI11)
set_target_properties(hlo2cpp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# CLI11 is slow to optimise, and runs once.
target_compile_options(hlo2cpp PRIVATE -O0)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # LLVMSupport names shared libraries, such as Z3, that would be loaded at each start for nothing.
  target_link_options(hlo2cpp PRIVATE LINKER:--as-needed LINKER:--gc-sections)
endif()
