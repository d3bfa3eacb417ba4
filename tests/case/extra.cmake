if(MEMWALL_OPENCL)
  target_compile_definitions(case.device_contents PRIVATE MEMWALL_HAS_OPENCL)
  target_link_libraries(case.device_contents PRIVATE PkgConfig::OPENCL)
endif()
# The OpenCL compiler never frees what it builds. The other suites check this code for leaks.
set_property(TEST case.device_contents APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
