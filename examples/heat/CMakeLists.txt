set(MPI_CXX_SKIP_MPICXX ON) # MPI's old C++ bindings do not compile without warnings.
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "The example heat is left out, since it needs MPI")
  return()
endif()
add_hlo_library(heat heat.hlo) # The module is partitioned, so this links MPI.
add_executable(heat_app app.cc)
target_link_libraries(heat_app PRIVATE heat)

add_test(NAME example_heat COMMAND ${MPIEXEC_EXECUTABLE} -n 4 $<TARGET_FILE:heat_app>)
# For Open MPI: allow root and more ranks than cores, and stay on this machine.
set_tests_properties(example_heat PROPERTIES TIMEOUT 120 ENVIRONMENT
  "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;OMPI_MCA_pml=ob1;OMPI_MCA_btl=self,vader;OMPI_MCA_oob_tcp_if_include=lo")
