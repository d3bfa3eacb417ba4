memwall_library(mw_cuda *.c */*.c)
target_link_libraries(mw_cuda PUBLIC mw_case)
