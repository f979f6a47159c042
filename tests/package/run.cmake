# Installs the build in BUILD_DIR, and uses it from a copy of this folder's project, with no build
# type and with spaces in every path.
cmake_minimum_required(VERSION 3.21)

set(work "${BUILD_DIR}/tests/package test")
set(project "${work}/my app")

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGN} failed:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "Expected '${pattern}' in:\n${output}")
  endif()
endfunction()

file(REMOVE_RECURSE "${work}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/" DESTINATION "${project}")
run(${CMAKE_COMMAND} --install "${BUILD_DIR}" --prefix "${work}/prefix")
run(${CMAKE_COMMAND} -S "${project}" -B "${work}/build" -G "${GENERATOR}"
  "-DCMAKE_PREFIX_PATH=${work}/prefix" "-DCMAKE_CXX_COMPILER=${CXX}")
run(${CMAKE_COMMAND} --build "${work}/build" --verbose)
expect(" -O2 [^\n]*policy\\.cc")
run("${work}/build/app")
expect("^5 10 15$")

file(READ "${project}/policy.hlo" module)
string(REPLACE multiply add module "${module}")
file(WRITE "${project}/policy.hlo" "${module}")
run(${CMAKE_COMMAND} --build "${work}/build")
run("${work}/build/app")
expect("^6 7 8$")

file(TOUCH "${work}/prefix/bin/hlo2cpp")
run(${CMAKE_COMMAND} --build "${work}/build")
expect("Generating policy\\.cc")
