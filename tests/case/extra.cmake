# The OpenCL compiler never frees what it builds. The other suites check this code for leaks.
set_property(TEST case.device_contents APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
