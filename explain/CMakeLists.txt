memwall_library(mw_explain *.c */*.c */*/*.c)
target_link_libraries(mw_explain PUBLIC mw_model mw_trace)
