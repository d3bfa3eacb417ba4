# Sets `result` to what llvm-config prints for the given flags.
function(memwall_ask_llvm result)
  execute_process(COMMAND ${MEMWALL_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE
                  ERROR_QUIET)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

set(has_llvm OFF)
if(MEMWALL_LLVM)
  find_program(MEMWALL_LLVM_CONFIG DOC "The llvm-config of the LLVM to build with, version 14 to 19"
               NAMES llvm-config llvm-config-19 llvm-config-18 llvm-config-17 llvm-config-16 llvm-config-15
                     llvm-config-14)
  if(MEMWALL_LLVM_CONFIG)
    memwall_ask_llvm(llvm_version --version)
    memwall_ask_llvm(llvm_includes --includedir)
  endif()
  if(llvm_version VERSION_GREATER_EQUAL 14 AND EXISTS "${llvm_includes}/llvm-c/Core.h")
    set(has_llvm ON)
  else()
    message(WARNING "No LLVM 14 or later was found, so this memwall will not read OpenCL kernels. "
                    "On Debian or Ubuntu: apt-get install llvm-dev clang")
  endif()
endif()
set(MEMWALL_HAS_LLVM ${has_llvm} CACHE INTERNAL "Whether the OpenCL C front end is built")

if(NOT has_llvm)
  return()
endif()

memwall_ask_llvm(llvm_programs --bindir)
memwall_ask_llvm(llvm_folder --libdir)
memwall_ask_llvm(llvm_library --link-shared --libfiles)
if(NOT EXISTS "${llvm_library}")
  message(FATAL_ERROR "LLVM ${llvm_version} has no shared library. Choose another with -DMEMWALL_LLVM_CONFIG=PATH, "
                      "or build without: -DMEMWALL_LLVM=OFF")
endif()
get_filename_component(llvm_library "${llvm_library}" REALPATH)
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
message(STATUS "Tracing with LLVM ${llvm_version}")

memwall_add_sources(mw_trace *.c nvptx/*.c)
target_compile_definitions(mw_trace PRIVATE MEMWALL_HAS_LLVM MEMWALL_CLANG_PATH="${llvm_programs}/clang"
                                            MEMWALL_CLANG_NAME="clang-${llvm_major}" MEMWALL_LLVM_PATH="${llvm_library}"
                                            MEMWALL_LLVM_FOLDER="${llvm_folder}")
target_include_directories(mw_trace SYSTEM PRIVATE ${llvm_includes})
