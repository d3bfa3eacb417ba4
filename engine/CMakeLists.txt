memwall_library(mw_engine *.c */*.c)
target_link_libraries(mw_engine PUBLIC mw_explain mw_measure mw_plots PkgConfig::GSL)
