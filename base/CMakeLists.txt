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

memwall_library(mw_base *.c */*.c)
target_sources(mw_base PRIVATE embedded_files.c)
target_link_libraries(mw_base PUBLIC PkgConfig::INIH PkgConfig::JANSSON PkgConfig::ZLIB PkgConfig::ARCHIVE
                      PkgConfig::ICU PkgConfig::ICU_COMMON PkgConfig::XXHASH ${MEMWALL_LIBCSV} Threads::Threads m
                      ${CMAKE_DL_LIBS})
