include(${PROJECT_SOURCE_DIR}/cmake/FindClangs.cmake)
profrewrite_find_clangs(versions)

if(PROFREWRITE_CLANG_VERSIONS STREQUAL "none")
  set(versions "")
elseif(PROFREWRITE_CLANG_VERSIONS)
  foreach(version IN LISTS PROFREWRITE_CLANG_VERSIONS)
    if(NOT version IN_LIST versions)
      message(FATAL_ERROR "Clang ${version}'s development files were not found. Install "
        "libclang-${version}-dev and llvm-${version}-dev, or add its folder to CMAKE_PREFIX_PATH.")
    endif()
  endforeach()
  set(versions ${PROFREWRITE_CLANG_VERSIONS})
elseif(NOT versions)
  message(WARNING "No development files of Clang 14 or later were found, so only the runtime is "
    "built. On Debian and Ubuntu, install libclang-dev and llvm-dev.")
endif()
# The newest Clang reads the most code.
if(versions)
  set(sorted ${versions})
  list(SORT sorted COMPARE NATURAL)
  list(GET sorted -1 newest)
  set(REWRITER_CLANG_VERSION ${newest} PARENT_SCOPE)
endif()
# Another project needs the plugin only for its own compiler.
string(REGEX MATCH "^[0-9]+" own_version "${CMAKE_CXX_COMPILER_VERSION}")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT PROFREWRITE_CLANG_VERSIONS
   AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND own_version IN_LIST versions)
  set(versions ${own_version})
endif()
message(STATUS "Building the plugin for Clang: ${versions}")
set(PLUGIN_CLANG_VERSIONS ${versions} PARENT_SCOPE)

add_library(profrewrite_loader MODULE loader.c plugin_hashes.c)
target_link_libraries(profrewrite_loader PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(profrewrite_loader PROPERTIES OUTPUT_NAME profrewrite)
add_dependencies(profrewrite_loader profrt)

set(plugins "")
set(plugin_files "")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
foreach(version IN LISTS versions)
  # Linked against nothing: its symbols come from the Clang that loads it.
  set(plugin profrewrite-${version})
  add_library(${plugin} MODULE ${sources})
  target_include_directories(${plugin} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${plugin} SYSTEM PRIVATE ${CLANG_${version}_PREFIX}/include)
  target_compile_options(${plugin} PRIVATE -fno-rtti -fno-exceptions -fvisibility-inlines-hidden -O1)
  list(APPEND plugins ${plugin})
  list(APPEND plugin_files $<TARGET_FILE:${plugin}>)
endforeach()

# ccache and build systems know only the loader's file, so it must change when a plugin does.
add_custom_command(OUTPUT plugin_hashes.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${plugin_files}" -DOUTPUT=plugin_hashes.c
    -P ${PROJECT_SOURCE_DIR}/cmake/HashFiles.cmake
  DEPENDS ${plugins} VERBATIM)
