# A project of its own, built against an installed memwall.
cmake_minimum_required(VERSION 3.18)
project(strided_copy LANGUAGES C)

find_package(memwall 0.1 REQUIRED)
add_executable(strided_copy strided_copy.c)
target_link_libraries(strided_copy PRIVATE memwall::memwall)
add_executable(tune_gather tune_gather.c)
target_link_libraries(tune_gather PRIVATE memwall::memwall)
