# Partitioned modules, which these tests start under mpirun themselves.
set(MPI_CXX_SKIP_MPICXX ON) # MPI's old C++ bindings do not compile without warnings.
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "The tests of ranks are left out, since they need MPI")
  return()
endif()
# Linters and editors read runtime/mpi with the rest of the runtime.
target_include_directories(hlo2cpp_runtime SYSTEM INTERFACE ${MPI_CXX_INCLUDE_DIRS})

add_hlo_library(ledger deposit.hlo rotate.hlo STATE balance BIND rates DISPATCH NONE)
file(READ deposit.hlo module)
string(REPLACE "add(a, b)" "maximum(a, b)" module "${module}")
file(CONFIGURE OUTPUT stranger/deposit.hlo CONTENT "${module}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS deposit.hlo)
add_hlo_library(stranger ${CMAKE_CURRENT_BINARY_DIR}/stranger/deposit.hlo rotate.hlo
  STATE balance BIND rates DISPATCH NONE)
add_executable(instances_test instances_test.cc)
target_compile_options(instances_test PRIVATE -O0)
target_link_libraries(instances_test PRIVATE ledger stranger GTest::gmock)
add_test(NAME ranks_instances_test COMMAND ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:instances_test>)

add_test(NAME ranks_commands_test COMMAND python3 -BS -m unittest tests.ranks.commands_test
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_property(TEST ranks_commands_test PROPERTY ENVIRONMENT HLO2CPP_EXECUTABLE=$<TARGET_FILE:hlo2cpp>
  MPIRUN=${MPIEXEC_EXECUTABLE} MPICXX=${MPI_CXX_COMPILER})

# For Open MPI: allow root and more ranks than cores, and stay on this machine.
set_property(TEST ranks_instances_test ranks_commands_test APPEND PROPERTY ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo)
set_tests_properties(ranks_instances_test ranks_commands_test PROPERTIES TIMEOUT 300)
