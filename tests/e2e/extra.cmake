# A test for each card and set of recorded times.
foreach(profile h100 h200)
  foreach(set patterns validation unseen hard cuda cuda-held-out triton triton-held-out)
    set(name e2e.slow_accuracy.${profile}.${set})
    add_test(NAME ${name} COMMAND bash tests/e2e/accuracy.sh $<TARGET_FILE:memwall> ${profile} ${set}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()
