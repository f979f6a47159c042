add_hlo_library(low_pass low_pass.hlo)
add_executable(audio_filter_app app.cc)
target_link_libraries(audio_filter_app PRIVATE low_pass)
