# Only to test the Makefile, which works on a copy of this folder.
foreach(file IN ITEMS Makefile app.c fit_line.hlo)
  configure_file(${file} copy/${file} COPYONLY)
endforeach()
add_test(NAME example_c_makefile
  COMMAND make -C copy --always-make run HLO2CPP=$<TARGET_FILE:hlo2cpp>)
