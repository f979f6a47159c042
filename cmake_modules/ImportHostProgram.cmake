# Defines hlo2cpp::hlo2cpp as a program that is already built, and runs on the build machine.
find_program(HLO2CPP_EXECUTABLE hlo2cpp NO_CMAKE_FIND_ROOT_PATH)
if(NOT HLO2CPP_EXECUTABLE)
  message(FATAL_ERROR "A cross build needs an hlo2cpp that runs on this machine. Build or install "
    "one, and put it on the PATH or set HLO2CPP_EXECUTABLE")
endif()
_hlo2cpp_check_word(HLO2CPP_EXECUTABLE "${HLO2CPP_EXECUTABLE}")
execute_process(COMMAND "${HLO2CPP_EXECUTABLE}" --version OUTPUT_VARIABLE version ERROR_QUIET)
if(NOT version MATCHES "^hlo2cpp " OR NOT IS_ABSOLUTE "${HLO2CPP_EXECUTABLE}")
  message(FATAL_ERROR "HLO2CPP_EXECUTABLE must be the full path of an hlo2cpp that runs on this "
    "machine, and '${HLO2CPP_EXECUTABLE}' is not")
endif()
add_executable(hlo2cpp::hlo2cpp IMPORTED GLOBAL)
set_target_properties(hlo2cpp::hlo2cpp PROPERTIES IMPORTED_LOCATION "${HLO2CPP_EXECUTABLE}")
