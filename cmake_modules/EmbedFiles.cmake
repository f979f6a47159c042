# A script that configures TEMPLATE as OUTPUT, with an entry for each file that LIST names, one a
# line and relative to ROOT.
cmake_minimum_required(VERSION 3.21)
file(STRINGS "${LIST}" paths)
set(ENTRIES "")
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" text)
  string(APPEND ENTRIES "    {\"${path}\", R\"embedded_file(${text})embedded_file\"sv},\n")
endforeach()
file(READ "${TEMPLATE}" source)
string(REPLACE "@VERSION@" "${VERSION}" source "${source}")
string(REPLACE "@ENTRIES@" "${ENTRIES}" source "${source}")
file(WRITE "${OUTPUT}" "${source}")
