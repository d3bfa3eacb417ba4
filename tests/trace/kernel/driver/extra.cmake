# The programs behind experiments/driver-code/.
foreach(program list_kernels describe_kernels)
  add_executable(${program} ${CMAKE_CURRENT_LIST_DIR}/${program}.c)
  target_link_libraries(${program} PRIVATE mw_engine)
endforeach()
