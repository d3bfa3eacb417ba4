# The sources that decide a prediction, or what a baseline keeps of it. They are taken by the folder, so that a new
# one cannot be forgotten. An edit to any of them costs one more line to compile.
set(patterns ${PROJECT_SOURCE_DIR}/explain/accesses.c ${PROJECT_SOURCE_DIR}/explain/code.c)
foreach(folder base case cuda trace model engine)
  list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.[ch] ${PROJECT_SOURCE_DIR}/${folder}/*.cl)
endforeach()
file(GLOB_RECURSE decisive RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
list(FILTER decisive EXCLUDE REGEX "/\\.|/fpga/|^base/table|^engine/(batch|calibration|capture|init|study)/")
list(FILTER decisive EXCLUDE REGEX "^engine/check/(baseline|causes|compare|match|report)\\.")
memwall_identity(model_identity ${decisive})

memwall_library(mw_engine *.c */*.c)
target_sources(mw_engine PRIVATE model_identity.c)
target_link_libraries(mw_engine PUBLIC mw_explain mw_measure mw_plots PkgConfig::GSL)
get_directory_property(llvm_major DIRECTORY ${PROJECT_SOURCE_DIR}/trace/kernel/opencl DEFINITION llvm_major)
set_source_files_properties(batch/toolchain.c check/snapshot.c PROPERTIES
                            COMPILE_DEFINITIONS MEMWALL_LLVM_MAJOR="${llvm_major}")
