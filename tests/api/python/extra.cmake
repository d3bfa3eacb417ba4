# Each test_*.py is a unittest module. Those that need Triton or pandas get the Python that tests/run.sh installs,
# and the rest get the system's, whose NumPy is older.
file(GLOB modules RELATIVE ${CMAKE_CURRENT_LIST_DIR} CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
set(python_tests api.python.wheel)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "test_(.*)\\.py" "api.python.\\1" name ${module})
  set(python /usr/bin/python3)
  if(name MATCHES "triton|manual")
    set(python build-triton/bin/python3)
  endif()
  add_test(NAME ${name} COMMAND bash tests/api/python/run.sh $<TARGET_FILE:memwall> ${python} ${module}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  if(NOT name MATCHES "nvidia")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MEMWALL_CUDA=none;MEMWALL_LIBCLC=none")
  endif()
  list(APPEND python_tests ${name})
endforeach()

# Python cannot load a sanitized library.
if(MEMWALL_SANITIZE)
  set_tests_properties(${python_tests} PROPERTIES DISABLED ON)
endif()
