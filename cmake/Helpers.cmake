# memwall_require(<prefix> <pkg-config module> <Debian package>) defines PkgConfig::<prefix>, or says what to
# install.
function(memwall_require prefix module package)
  pkg_check_modules(${prefix} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${prefix}_FOUND)
    message(FATAL_ERROR "memwall needs ${module}. On Debian or Ubuntu: apt-get install ${package}")
  endif()
endfunction()

# memwall_add_sources(<target> <glob>...) adds the sources that match.
function(memwall_add_sources target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
endfunction()

# memwall_library(<name> <glob>...) builds a static library from them.
function(memwall_library name)
  add_library(${name} STATIC)
  memwall_add_sources(${name} ${ARGN})
endfunction()
