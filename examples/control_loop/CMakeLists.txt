add_hlo_library(balance balance.hlo HLO2CPP_OPTIONS --bind=plant)
add_executable(control_loop_app app.cc)
target_link_libraries(control_loop_app PRIVATE balance)
