foreach(example IN ITEMS linear_recurrence llama_block mandelbrot)
  add_subdirectory(${example})
  add_test(NAME example_${example} COMMAND ${example}_app)
endforeach()
