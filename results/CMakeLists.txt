memwall_require(SQLITE sqlite3 libsqlite3-dev)
memwall_library(mw_results *.c)
target_link_libraries(mw_results PUBLIC mw_base PRIVATE PkgConfig::GSL PkgConfig::SQLITE)
