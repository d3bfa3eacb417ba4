memwall_require(GSL gsl libgsl-dev)
memwall_require(LZ4 liblz4 liblz4-dev)
memwall_require(ZSTD libzstd libzstd-dev)
memwall_library(mw_measure *.c capture/*.c cuda/*.c profiler/*.c stream/*.c)
target_link_libraries(mw_measure PUBLIC mw_cuda PRIVATE PkgConfig::GSL PkgConfig::LZ4 PkgConfig::ZSTD)
set_property(SOURCE capture/loader.c PROPERTY COMPILE_DEFINITIONS MEMWALL_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")

# A watched program has neither our libraries nor the sanitizers' run time, so its agents get their own build of
# what they borrow. clang-tidy misreads va_start in a file that it is given twice.
memwall_library(mw_agent capture/agent/*.c)
memwall_library(mw_agent_base capture/wire.c capture/image.c ../base/alloc.c ../base/error.c ../base/id_map.c)
set_target_properties(mw_agent_base PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(mw_agent_base PUBLIC -fno-sanitize=all)
target_link_libraries(mw_agent PUBLIC mw_agent_base Threads::Threads ${CMAKE_DL_LIBS})

# memwall_agent(<name> <glob>...) builds a shared object for that program to load, and embeds it as the array <name>.
function(memwall_agent name)
  add_library(${name} MODULE)
  memwall_add_sources(${name} ${ARGN})
  target_link_options(${name} PRIVATE -fno-sanitize=all LINKER:-z,defs LINKER:-z,nodelete)
  target_link_libraries(${name} PRIVATE mw_agent)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedBinary.cmake)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${name} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFILE=$<TARGET_FILE:${name}> -DOUTPUT=${name}.c
                             -P ${script})
  target_sources(mw_measure PRIVATE ${name}.c)
endfunction()

memwall_agent(mw_cuda_agent capture/cuda/*.c)

# OpenCL needs only its headers here, and CUDA nothing. Their libraries are loaded when a device is first wanted.
if(MEMWALL_OPENCL)
  memwall_require(OPENCL OpenCL ocl-icd-opencl-dev)
  memwall_add_sources(mw_measure opencl/*.c)
  target_include_directories(mw_measure SYSTEM PRIVATE ${OPENCL_INCLUDE_DIRS})
  target_compile_definitions(mw_measure PRIVATE MEMWALL_HAS_OPENCL)
  memwall_agent(mw_opencl_agent capture/opencl/*.c)
  target_include_directories(mw_opencl_agent SYSTEM PRIVATE ${OPENCL_INCLUDE_DIRS})
endif()
