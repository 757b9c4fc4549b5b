include(${PROJECT_SOURCE_DIR}/cmake/FindClangs.cmake)
profrewrite_find_clangs(versions)
# The compiler itself makes the bitcode of the plugin's stub.
foreach(version IN LISTS versions)
  if(NOT EXISTS ${CLANG_${version}_PREFIX}/bin/clang)
    message(STATUS "Leaving out Clang ${version}: ${CLANG_${version}_PREFIX} has no bin/clang")
    list(REMOVE_ITEM versions ${version})
  endif()
endforeach()

if(PROFREWRITE_CLANG_VERSIONS STREQUAL "none")
  set(versions "")
elseif(PROFREWRITE_CLANG_VERSIONS)
  foreach(version IN LISTS PROFREWRITE_CLANG_VERSIONS)
    if(NOT version IN_LIST versions)
      message(FATAL_ERROR "Clang ${version}'s development files were not found. Install "
        "clang-${version}, libclang-${version}-dev and llvm-${version}-dev, or add its folder to "
        "CMAKE_PREFIX_PATH.")
    endif()
  endforeach()
  set(versions ${PROFREWRITE_CLANG_VERSIONS})
elseif(NOT versions)
  message(WARNING "No development files of Clang 14 or later were found, so only the runtime is "
    "built. On Debian and Ubuntu, install clang, libclang-dev and llvm-dev.")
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

# Bitcode is not portable between versions, so each Clang compiles the stub for its own plugin.
# `bits` is the size of a pointer, and the other arguments are more flags.
function(embed_stub version bits)
  set(output stub-${version}-${bits}.c)
  set(bitcode stub-${version}-${bits}.bc)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/pass/stub_bitcode.c)
  set(headers ${PROJECT_SOURCE_DIR}/include)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake)
  # The flags keep out all that would tie the instructions to this machine or to its libc.
  add_custom_command(OUTPUT ${output}
    COMMAND ${CLANG_${version}_PREFIX}/bin/clang -c -emit-llvm ${source} -I${headers} -Os -g0 -fPIC
      -ffreestanding -fno-strict-aliasing -fno-vectorize -fno-slp-vectorize ${ARGN} -o ${bitcode}
    COMMAND ${CMAKE_COMMAND} -DFILE=${bitcode} -DNAME=stub_bitcode_${bits} -DOUTPUT=${output}
      -P ${script}
    DEPENDS ${source} ${script} ${headers}/prof/abi.h ${headers}/prof/detail/constants.h
      ${headers}/prof/detail/stub.h
    BYPRODUCTS ${bitcode} VERBATIM)
endfunction()

set(plugins "")
set(plugin_files "")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Most of the time goes to Clang's headers, so each folder reads them once.
foreach(folder IN ITEMS ast pass select)
  file(GLOB group ${folder}/*.cpp)
  set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${folder})
endforeach()
foreach(version IN LISTS versions)
  embed_stub(${version} 64)
  embed_stub(${version} 32 --target=i386-linux-gnu)
  # Linked against nothing: its symbols come from the Clang that loads it.
  set(plugin profrewrite-${version})
  add_library(${plugin} MODULE ${sources} stub-${version}-64.c stub-${version}-32.c)
  target_include_directories(${plugin} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${plugin} SYSTEM PRIVATE ${CLANG_${version}_PREFIX}/include)
  target_compile_options(${plugin} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions;-fvisibility-inlines-hidden;-O1>")
  set_target_properties(${plugin} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  list(APPEND plugins ${plugin})
  list(APPEND plugin_files $<TARGET_FILE:${plugin}>)
endforeach()

# ccache and build systems know only the loader's file, so it must change when a plugin does.
add_custom_command(OUTPUT plugin_hashes.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${plugin_files}" -DOUTPUT=plugin_hashes.c
    -P ${PROJECT_SOURCE_DIR}/cmake/HashFiles.cmake
  DEPENDS ${plugins} VERBATIM)
