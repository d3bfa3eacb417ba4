memwall_library(mw_engine *.c */*.c)
target_link_libraries(mw_engine PUBLIC mw_explain mw_measure mw_plots PkgConfig::GSL)
get_directory_property(llvm_major DIRECTORY ${PROJECT_SOURCE_DIR}/trace/kernel/opencl DEFINITION llvm_major)
set_source_files_properties(batch/toolchain.c PROPERTIES COMPILE_DEFINITIONS MEMWALL_LLVM_MAJOR="${llvm_major}")
