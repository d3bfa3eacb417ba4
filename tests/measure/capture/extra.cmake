# memwall_client(<test> <name> <source>) builds the program that a test watches. Like a user's, it is not sanitized.
function(memwall_client test name source)
  add_executable(${name} measure/capture/${source})
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_compile_definitions(${test} PRIVATE CLIENT="$<TARGET_FILE:${name}>")
  add_dependencies(${test} ${name})
endfunction()

if(MEMWALL_OPENCL)
  memwall_client(measure.capture.opencl opencl_client opencl_client.c)
  target_link_libraries(opencl_client PRIVATE PkgConfig::OPENCL Threads::Threads)
else()
  target_compile_definitions(measure.capture.opencl PRIVATE CLIENT="") # it finds no device, and is skipped
endif()

# One library is both libcuda.so.1 and, by a link, the libcupti.so.13 that the agent looks for.
set(injected_directory ${PROJECT_BINARY_DIR}/injected)
add_library(injected_cuda SHARED measure/capture/cuda_client.c measure/mock/cuda.c)
set_target_properties(injected_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${injected_directory})
target_compile_options(injected_cuda PRIVATE -fno-sanitize=all)
target_link_options(injected_cuda PRIVATE -fno-sanitize=all)
target_link_libraries(injected_cuda PRIVATE ${CMAKE_DL_LIBS})
file(MAKE_DIRECTORY ${injected_directory})
file(CREATE_LINK libcuda.so.1 ${injected_directory}/libcupti.so.13 SYMBOLIC)
memwall_client(measure.capture.cuda cuda_client cuda_main.c)
target_link_libraries(cuda_client PRIVATE injected_cuda)
set_property(TEST measure.capture.cuda APPEND PROPERTY ENVIRONMENT LD_LIBRARY_PATH=${injected_directory})

add_executable(list_launches measure/capture/list_launches.c)
target_link_libraries(list_launches PRIVATE mw_measure)
