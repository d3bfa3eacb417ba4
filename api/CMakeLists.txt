# SOVERSION changes only if memwall.h breaks a program built against an earlier one.
add_library(libmemwall SHARED)
memwall_add_sources(libmemwall *.c)
set_target_properties(libmemwall PROPERTIES OUTPUT_NAME memwall EXPORT_NAME memwall SOVERSION 1
                                            PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/memwall.h)
target_include_directories(libmemwall INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(libmemwall PRIVATE mw_engine)
target_link_options(libmemwall PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
if(NOT MEMWALL_SANITIZE) # clang leaves the sanitizers' symbols to the program
  target_link_options(libmemwall PRIVATE LINKER:--no-undefined)
endif()

add_subdirectory(python)
