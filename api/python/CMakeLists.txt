# The Python package. It finds libmemwall.so.1 in its own folder, and building it needs no Python.
set(MEMWALL_PYTHON_DIR "" CACHE STRING "Where under the prefix the Python package goes; by default Python says")

# With these links, PYTHONPATH=build/python runs the sources as they are edited.
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/memwall CONFIGURE_DEPENDS memwall/*.py memwall/py.typed)
set(package ${PROJECT_BINARY_DIR}/python/memwall)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/memwall/${file} ${package}/${file} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../api/libmemwall.so.1 ${package}/libmemwall.so.1 SYMBOLIC)

configure_file(install.cmake.in install.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install.cmake)
