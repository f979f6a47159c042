# Gives linters and editors the flags and headers of sources that other projects or scripts build.
foreach(model gpt2 smollm)
  add_hlo_library(lint_${model} prefill.hlo decode.hlo NAME ${model} DISPATCH NONE
    BIND weights STATE cache BOUNDS length=2)
endforeach()
add_hlo_library(lint_minilm minilm.hlo NAME minilm DISPATCH NONE BIND weights BOUNDS length=512)
add_hlo_library(lint_policy ../cmake/policy.hlo NAME policy DISPATCH NONE)
set(examples ${PROJECT_SOURCE_DIR}/examples)
add_hlo_library(lint_network ${examples}/cortex_m4/network.hlo NAME network FREESTANDING
  WEIGHTS ${examples}/cortex_m4/network.safetensors)
add_hlo_library(lint_kalman ${examples}/cortex_m4/kalman.hlo NAME kalman FREESTANDING)
add_library(lint_firmware OBJECT EXCLUDE_FROM_ALL ${examples}/cortex_m4/app.cc)
target_link_libraries(lint_firmware PRIVATE lint_kalman lint_network)
add_library(other_projects OBJECT EXCLUDE_FROM_ALL ../batch/remote_main.cc ../cmake/app.cc
  ${PROJECT_SOURCE_DIR}/python/hlo2cpp/_binding.cc
  ${examples}/gpt2/generate.cc ${examples}/gpt2/tokenizer.cc ${examples}/mandelbrot_web/draw.cc
  ${examples}/minilm/embed.cc ${examples}/minilm/word_pieces.cc
  ${examples}/smollm/chat.cc ${examples}/smollm/measure.cc)
target_include_directories(other_projects PRIVATE ${PROJECT_SOURCE_DIR} ${examples}/gpt2)
target_link_libraries(other_projects PRIVATE lint_gpt2 lint_minilm lint_policy lint_smollm
  $<TARGET_NAME_IF_EXISTS:mandelbrot>)
