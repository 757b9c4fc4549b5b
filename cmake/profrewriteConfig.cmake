# What find_package(profrewrite) reads. It finds everything from its own place, so the tree can move.
if(CMAKE_VERSION VERSION_LESS 3.22)
  message(FATAL_ERROR "profrewrite needs CMake 3.22 or later.")
endif()
cmake_policy(VERSION 3.22)

function(_profrewrite_import name kind file)
  # Resolved, since /lib may be a link to /usr/lib, and there is no /include.
  file(REAL_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" folder)
  get_filename_component(prefix "${folder}/../../.." ABSOLUTE)
  set_property(GLOBAL PROPERTY PROFREWRITE_PREFIX "${prefix}")
  if(NOT TARGET profrewrite::${name})
    add_library(profrewrite::${name} ${kind} IMPORTED GLOBAL)
    set_target_properties(profrewrite::${name} PROPERTIES IMPORTED_LOCATION "${prefix}/lib/${file}"
      INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
  endif()
endfunction()

_profrewrite_import(runtime SHARED libprofrt.so.1)
_profrewrite_import(runtime_static STATIC libprofrt.a)
target_link_options(profrewrite::runtime_static INTERFACE LINKER:--undefined=prof_abi_attach)
target_link_libraries(profrewrite::runtime_static INTERFACE -pthread ${CMAKE_DL_LIBS})
include("${CMAKE_CURRENT_LIST_DIR}/profrewriteInstrument.cmake")
