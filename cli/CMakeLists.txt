file(GLOB command_sources CONFIGURE_DEPENDS commands/*.c)
foreach(source IN LISTS command_sources)
  get_filename_component(name ${source} NAME_WE)
  string(APPEND declarations "extern const mw_command mw_command_${name};\n")
  string(APPEND rows "&mw_command_${name}, ")
endforeach()
file(CONFIGURE OUTPUT commands.c CONTENT
     "#include \"cli/command.h\"\n${declarations}const mw_command *const mw_commands[] = {${rows}NULL};\n")

add_executable(memwall ${command_sources} commands.c)
memwall_add_sources(memwall *.c)
target_link_libraries(memwall PRIVATE mw_engine)
set_target_properties(memwall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
