memwall_library(mw_case *.c */*.c)
target_link_libraries(mw_case PUBLIC mw_base)
