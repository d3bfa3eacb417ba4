# add_accuracy_tests(PREFIX CODE PROFILE SET...): a test for each set of recorded times.
function(add_accuracy_tests prefix code profile)
  foreach(set IN LISTS ARGN)
    set(name e2e.${prefix}.${profile}.${set})
    add_test(NAME ${name} COMMAND bash tests/e2e/accuracy.sh $<TARGET_FILE:memwall> ${profile} ${set} ${code}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

add_accuracy_tests(slow_accuracy estimated h100 patterns validation triton)
add_accuracy_tests(slow_accuracy estimated h200 regression)

# The vendor's compilers triple the time, so the largest sets are left out. Both cards run the same code.
# A set that gates the tests shapes the model, so those that are held out or set aside do not.
add_accuracy_tests(slow_nvidia_accuracy vendor h100 regression hard cuda triton)
add_accuracy_tests(slow_nvidia_accuracy vendor h200 triton)
