add_hlo_library(llama_block llama_block.hlo)
add_executable(llama_block_app app.cc)
target_link_libraries(llama_block_app PRIVATE llama_block)
