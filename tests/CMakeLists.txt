# Each test_*.c is a CUnit program, and each e2e/test_*.sh a script that is given the built memwall. Both run in
# the project's root, with no time limit: a slow machine must give the same results.
memwall_require(CUNIT cunit libcunit1-dev)

memwall_library(mw_test_support support/*.c)
target_link_libraries(mw_test_support PUBLIC mw_engine PkgConfig::CUNIT)

file(GLOB_RECURSE tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.c test_*.sh)
foreach(test IN LISTS tests)
  string(REGEX REPLACE "test_(.*)\\.(c|sh)$" "\\1" name ${test})
  string(REPLACE "/" "." name ${name})
  if(test MATCHES "\\.c$")
    add_executable(${name} ${test})
    target_link_libraries(${name} PRIVATE mw_test_support)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  else()
    add_test(NAME ${name} COMMAND bash tests/${test} $<TARGET_FILE:memwall> WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  # Only tests with "nvidia" in their names see NVIDIA's tools, so the rest do the same on every machine.
  if(NOT name MATCHES "nvidia")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT MEMWALL_CUDA=none)
  endif()
  if(NOT name MATCHES "amdgpu") # likewise
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT MEMWALL_LIBCLC=none)
  endif()
endforeach()

# What single suites need beyond that.
file(GLOB_RECURSE extras CONFIGURE_DEPENDS extra.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()

# Never the user's own cache. This comes last, since a suite may have replaced its tests' environment.
get_property(all_tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT MEMWALL_CACHE=${PROJECT_BINARY_DIR}/cache)

include(vector_builds/programs.cmake) # copies the suites, with their libraries and environment
