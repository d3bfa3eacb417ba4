file(GLOB command_sources CONFIGURE_DEPENDS commands/*.c)
foreach(source IN LISTS command_sources)
  get_filename_component(name ${source} NAME_WE)
  string(APPEND declarations "extern const mw_command mw_command_${name};\n")
  string(APPEND rows "&mw_command_${name}, ")
endforeach()
file(CONFIGURE OUTPUT commands.c CONTENT
     "#include \"cli/command.h\"\n${declarations}const mw_command *const mw_commands[] = {${rows}NULL};\n")

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
# Apart from main(), since the man page and the completion are made from the same tables.
add_library(mw_cli STATIC ${sources} ${command_sources} commands.c)
target_link_libraries(mw_cli PUBLIC mw_engine)

add_executable(memwall main.c)
target_link_libraries(memwall PRIVATE mw_cli)
set_target_properties(memwall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
