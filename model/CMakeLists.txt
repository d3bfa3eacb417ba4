memwall_library(mw_model *.c */*.c)
target_link_libraries(mw_model PUBLIC mw_base)
