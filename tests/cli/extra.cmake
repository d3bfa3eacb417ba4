# The program's own files are in no library.
target_sources(cli.activity PRIVATE ${PROJECT_SOURCE_DIR}/cli/activity.c)
