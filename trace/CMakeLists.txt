memwall_require(LZMA liblzma liblzma-dev) # for the CRC-64 of a trace
memwall_library(mw_trace *.c file/*.c file/*/*.c kernel/*.c kernel/ir/*.c kernel/schedule/*.c kernel/interpreter/*.c)
target_link_libraries(mw_trace PUBLIC mw_case PRIVATE PkgConfig::LZMA)
add_subdirectory(kernel/opencl)
