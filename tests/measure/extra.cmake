# A stand-in for NVIDIA's driver, for the tests of the CUDA back end.
add_library(mock_cuda MODULE measure/mock/cuda.c)
set(mock_directory ${PROJECT_BINARY_DIR}/mock)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${mock_directory})
add_dependencies(measure.cuda mock_cuda)
set_property(TEST measure.cuda e2e.cuda_device e2e.nvidia_counters e2e.nvidia_stream APPEND PROPERTY ENVIRONMENT
             LD_LIBRARY_PATH=${mock_directory})

# The same checks on a real card, which shows that the mock behaves as the driver does.
add_test(NAME measure.gpu_cuda COMMAND measure.cuda WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(measure.gpu_cuda PROPERTIES SKIP_RETURN_CODE 77)

add_executable(record_outputs measure/record_outputs.c)
target_link_libraries(record_outputs PRIVATE mw_measure)

# It reaches into the OpenCL back end, which not every build has.
if(MEMWALL_OPENCL)
  add_executable(measure.drivers measure/drivers.c)
  target_link_libraries(measure.drivers PRIVATE mw_test_support)
  target_include_directories(measure.drivers SYSTEM PRIVATE ${OPENCL_INCLUDE_DIRS})
  add_test(NAME measure.drivers COMMAND measure.drivers WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # The OpenCL compiler never frees what it builds.
  set_tests_properties(measure.drivers PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endif()
