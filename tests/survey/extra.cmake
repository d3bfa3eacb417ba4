# For test_threads.sh and experiments/benchmark/survey.sh.
add_executable(memwall.survey $<TARGET_OBJECTS:memwall> ${CMAKE_CURRENT_LIST_DIR}/report.c)
get_target_property(libraries memwall LINK_LIBRARIES)
target_link_libraries(memwall.survey PRIVATE ${libraries})
target_link_options(memwall.survey PRIVATE LINKER:--wrap=mw_survey_launch)
