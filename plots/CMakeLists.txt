memwall_library(mw_plots *.c */*.c)
target_link_libraries(mw_plots PUBLIC mw_results)
