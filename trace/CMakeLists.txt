memwall_require(LZMA liblzma liblzma-dev) # for the CRC-64 of a trace
memwall_library(mw_trace *.c file/*.c file/*/*.c kernel/*.c kernel/ir/*.c kernel/schedule/*.c kernel/schedule/*/*.c kernel/interpreter/*.c
                kernel/ptx/*.c kernel/vendor/*.c)
target_link_libraries(mw_trace PUBLIC mw_cuda PRIVATE PkgConfig::LZMA)
add_subdirectory(kernel/opencl)
