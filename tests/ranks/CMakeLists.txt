# Partitioned modules, which these tests start under mpirun themselves.
set(MPI_CXX_SKIP_MPICXX ON) # MPI's old C++ bindings do not compile without warnings.
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "The tests of ranks are left out, since they need MPI")
  return()
endif()
# Linters and editors read runtime/mpi with the rest of the runtime.
target_include_directories(hlo2cpp_runtime SYSTEM INTERFACE ${MPI_CXX_INCLUDE_DIRS})

set(rest rotate.hlo spread.hlo STATE balance BIND rates SPARSE matrix DISPATCH NONE)
add_hlo_library(ledger deposit.hlo ${rest})
file(READ deposit.hlo module)
string(REPLACE "add(a, b)" "maximum(a, b)" module "${module}")
file(CONFIGURE OUTPUT stranger/deposit.hlo CONTENT "${module}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS deposit.hlo)
add_hlo_library(stranger ${CMAKE_CURRENT_BINARY_DIR}/stranger/deposit.hlo ${rest})
add_executable(instances_test instances_test.cc)
target_compile_options(instances_test PRIVATE -O0)
target_link_libraries(instances_test PRIVATE ledger stranger GTest::gmock)
add_test(NAME ranks_instances_test COMMAND ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:instances_test>)

add_executable(abort_test abort_test.cc)
target_compile_options(abort_test PRIVATE -O0)
target_link_libraries(abort_test PRIVATE ledger)
foreach(mistake IN ITEMS size overlap)
  add_test(NAME ranks_${mistake}_test
    COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:abort_test> ${mistake})
  set_tests_properties(ranks_${mistake}_test PROPERTIES
    PASS_REGULAR_EXPRESSION "ledger: rank 1 ends the job: the [a-z]+ '[xy]'")
endforeach()

add_test(NAME ranks_commands_test COMMAND python3 -BS -m unittest tests.ranks.commands_test
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_property(TEST ranks_commands_test PROPERTY ENVIRONMENT HLO2CPP_EXECUTABLE=$<TARGET_FILE:hlo2cpp>
  MPIRUN=${MPIEXEC_EXECUTABLE} MPICXX=${MPI_CXX_COMPILER})

# For Open MPI: allow root and more ranks than cores, and stay on this machine.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo)
set_tests_properties(${tests} PROPERTIES TIMEOUT 300)
