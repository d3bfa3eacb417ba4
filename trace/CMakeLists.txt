memwall_library(mw_trace *.c file/*.c file/*/*.c kernel/*.c kernel/ir/*.c kernel/schedule/*.c kernel/interpreter/*.c)
target_link_libraries(mw_trace PUBLIC mw_case)
add_subdirectory(kernel/opencl)
