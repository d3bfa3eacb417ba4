memwall_require(GSL gsl libgsl-dev)
memwall_library(mw_measure *.c cuda/*.c profiler/*.c stream/*.c)
target_link_libraries(mw_measure PUBLIC mw_cuda PRIVATE PkgConfig::GSL)

# OpenCL needs only its headers here, and CUDA nothing. Their libraries are loaded when a device is first wanted.
if(MEMWALL_OPENCL)
  memwall_require(OPENCL OpenCL ocl-icd-opencl-dev)
  memwall_add_sources(mw_measure opencl/*.c)
  target_include_directories(mw_measure SYSTEM PRIVATE ${OPENCL_INCLUDE_DIRS})
  target_compile_definitions(mw_measure PRIVATE MEMWALL_HAS_OPENCL)
endif()
