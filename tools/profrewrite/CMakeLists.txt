if(NOT REWRITER_CLANG_VERSION)
  return()
endif()
set(version ${REWRITER_CLANG_VERSION})
set(prefix ${CLANG_${version}_PREFIX})
file(GLOB clang_library ${prefix}/lib*/libclang-cpp.so.${version}*)
file(GLOB llvm_library ${prefix}/lib*/libLLVM-${version}.so)
file(GLOB builtin_header ${prefix}/lib*/clang/${version}*/include/stddef.h)
if(NOT clang_library OR NOT llvm_library OR NOT builtin_header)
  message(WARNING "Clang ${version} has no libclang-cpp.so, libLLVM.so or headers of its own in "
    "${prefix}, so the profrewrite command is not built.")
  return()
endif()
list(GET clang_library 0 clang_library)
list(GET llvm_library 0 llvm_library)
list(GET builtin_header 0 builtin_header)
string(REPLACE /include/stddef.h "" resource_folder ${builtin_header})

set(plugin ${PROJECT_SOURCE_DIR}/plugin)
file(GLOB launcher CONFIGURE_DEPENDS *.c)
file(GLOB rewriter CONFIGURE_DEPENDS rewrite/*.cpp)
file(GLOB selection CONFIGURE_DEPENDS ${plugin}/select/*.cpp)
add_executable(profrewrite_command ${launcher} ${rewriter} ${selection} ${plugin}/Arguments.cpp
  ${plugin}/Patterns.cpp ${plugin}/Watched.cpp)
target_include_directories(profrewrite_command PRIVATE . ${plugin} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(profrewrite_command SYSTEM PRIVATE ${prefix}/include)
target_compile_definitions(profrewrite_command PRIVATE PROF_VERSION="${PROJECT_VERSION}"
  CLANG_VERSION="${version}" CLANG_RESOURCE_FOLDER="${resource_folder}")
target_compile_options(profrewrite_command PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions;-O1>")
target_link_libraries(profrewrite_command PRIVATE ${clang_library} ${llvm_library})
# Most of the time goes to Clang's headers, so each group reads them once.
set_source_files_properties(${rewriter} PROPERTIES UNITY_GROUP rewriter)
set_source_files_properties(${selection} PROPERTIES UNITY_GROUP selection)
set_target_properties(profrewrite_command PROPERTIES OUTPUT_NAME profrewrite
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin$<0:> UNITY_BUILD ON UNITY_BUILD_MODE GROUP
  INSTALL_RPATH_USE_LINK_PATH ON)

# The launcher has the compiler search only this folder, since the prefix may hold other packages.
set(search lib/profrewrite/search)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${search})
foreach(path IN ITEMS include/prof lib/libprofrt.so lib/libprofrt.so.1 lib/libprofrt.a)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ../../../${path} ${PROJECT_BINARY_DIR}/${search}/${name} SYMBOLIC)
endforeach()

# gdb steps over a function that has no line numbers, and gcc gives none to code on line 0.
set(unnumbered lib/profrewrite/unnumbered)
file(GLOB headers ${PROJECT_BINARY_DIR}/include/prof/detail/*.h)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX REPLACE "([^\\\n])\n+" "\\1\n#line 0\n" text "${text}")
  cmake_path(GET header FILENAME name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${unnumbered}/${name} CONTENT "@text@" @ONLY)
endforeach()
target_compile_definitions(profrewrite_command PRIVATE SEARCH_FOLDER="${search}"
  UNNUMBERED_FOLDER="${unnumbered}")
if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${search} ${PROJECT_BINARY_DIR}/${unnumbered}
    DESTINATION lib/profrewrite)
endif()

add_library(profrewrite_overlay MODULE overlay/overlay.c)
set_target_properties(profrewrite_overlay PROPERTIES OUTPUT_NAME profrewrite-overlay
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/profrewrite$<0:>)
add_dependencies(profrewrite_command profrewrite_overlay profrt)
