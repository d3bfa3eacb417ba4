# The program behind experiments/counters/run.sh. It loads CUDA at run time, so it builds without it. It is not
# installed.
add_executable(memwall-cuda)
memwall_add_sources(memwall-cuda *.c)
target_link_libraries(memwall-cuda PRIVATE mw_case)
set_target_properties(memwall-cuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
