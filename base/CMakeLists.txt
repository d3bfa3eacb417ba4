memwall_require(INIH inih libinih-dev)
memwall_require(JANSSON jansson libjansson-dev)
memwall_require(ZLIB zlib zlib1g-dev)
memwall_require(ARCHIVE libarchive libarchive-dev)
memwall_require(ICU icu-i18n libicu-dev)
memwall_require(ICU_COMMON icu-uc libicu-dev)
memwall_require(XXHASH libxxhash libxxhash-dev)
find_library(MEMWALL_LIBCSV csv) # it has no pkg-config file
if(NOT MEMWALL_LIBCSV)
  message(FATAL_ERROR "memwall needs libcsv. On Debian or Ubuntu: apt-get install libcsv-dev")
endif()

file(GLOB_RECURSE embedded RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/model/profiles/*
     ${PROJECT_SOURCE_DIR}/case/*.cl ${PROJECT_SOURCE_DIR}/trace/*.cl ${PROJECT_SOURCE_DIR}/measure/*.cl
     ${PROJECT_SOURCE_DIR}/measure/*.ptx ${PROJECT_SOURCE_DIR}/measure/*.cuh ${PROJECT_SOURCE_DIR}/plots/assets/*)
list(JOIN embedded "|" embedded_names)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT embedded_files.c DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${embedded_names}
                           -DOUTPUT=embedded_files.c -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

# memwall_identity(<name> <file>...) makes <name>.c, which defines mw_<name> as a hash of the project's files.
function(memwall_identity name)
  list(JOIN ARGN "|" names)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  set(script ${PROJECT_SOURCE_DIR}/cmake/ModelIdentity.cmake)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${paths} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${names} -DOUTPUT=${name}.c
                             -P ${script})
  set_source_files_properties(${name}.c PROPERTIES COMPILE_DEFINITIONS mw_model_identity=mw_${name})
endfunction()

# The cache serves only builds of the same compiling code, with the same settings. A hash of the sources, unlike
# one of the binary, is the same in the program and in the library.
set(patterns "")
foreach(folder base case cuda trace)
  list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.[ch] ${PROJECT_SOURCE_DIR}/${folder}/*.cl)
endforeach()
file(GLOB_RECURSE compiling RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
list(FILTER compiling EXCLUDE REGEX "/\\.")
memwall_identity(source_identity ${compiling})
string(SHA256 settings "${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} \
${CMAKE_BUILD_TYPE} ${CMAKE_C_FLAGS} ${MEMWALL_SANITIZE}")
set_source_files_properties(cache.c PROPERTIES COMPILE_DEFINITIONS MEMWALL_BUILD_SETTINGS="${settings}")

memwall_library(mw_base *.c */*.c)
target_sources(mw_base PRIVATE embedded_files.c source_identity.c)
target_link_libraries(mw_base PUBLIC PkgConfig::INIH PkgConfig::JANSSON PkgConfig::ZLIB PkgConfig::ARCHIVE
                      PkgConfig::ICU PkgConfig::ICU_COMMON PkgConfig::XXHASH ${MEMWALL_LIBCSV} Threads::Threads m
                      ${CMAKE_DL_LIBS})
