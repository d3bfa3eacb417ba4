# The API's tests use the shared library, as its users do.
target_link_libraries(api.library PRIVATE libmemwall)
target_link_libraries(api.study PRIVATE libmemwall)

# Built here too, so that the compiler's warnings and clang-tidy reach them.
add_executable(strided_copy ${PROJECT_SOURCE_DIR}/examples/strided_copy.c)
target_link_libraries(strided_copy PRIVATE libmemwall)
add_executable(tune_gather ${PROJECT_SOURCE_DIR}/examples/tune_gather.c)
target_link_libraries(tune_gather PRIVATE libmemwall)
if(MEMWALL_LLVM AND NOT MEMWALL_SANITIZE)
  add_test(NAME api.example COMMAND tune_gather)
  set_tests_properties(api.example PROPERTIES ENVIRONMENT MEMWALL_CUDA=none
                                              PASS_REGULAR_EXPRESSION "^1\\. group=(128|512): .*\n3\\. group=32: ")
endif()

# A program that loads a sanitized library must be sanitized too, and the test builds an ordinary one.
if(MEMWALL_SANITIZE)
  set_tests_properties(e2e.install PROPERTIES DISABLED ON)
endif()
