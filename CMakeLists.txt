cmake_minimum_required(VERSION 3.22)
project(profrewrite VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Profiler of marked C, C++ and CUDA code")

option(PROFREWRITE_WERROR "Treat compiler warnings as errors" OFF)
option(PROFREWRITE_TESTS "Add the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
set(PROFREWRITE_CLANG_VERSIONS "" CACHE STRING
    "Major versions of Clang to build the plugin for; empty for all that are found, or none")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  # The other project builds only the parts that it uses, and they are fast in its every build type.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  set(CMAKE_UNITY_BUILD OFF)
  add_compile_options(-O2 -g0)
  add_compile_definitions(NDEBUG)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The empty expression keeps a generator from adding a folder for each configuration.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib$<0:>)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib$<0:>)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra $<$<BOOL:${PROFREWRITE_WERROR}>:-Werror>)

# The build folder is laid out as an installation is.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*.h)
foreach(header IN LISTS public_headers)
  configure_file(${header} ${header} COPYONLY)
endforeach()

# Rewritten code needs the ABI before it may include anything of libc's.
file(READ include/prof/abi.h bare_abi)
string(REPLACE "#include <stdint.h>\n" "" bare_abi "${bare_abi}")
string(REGEX REPLACE "uint([0-9]+)_t" "__UINT\\1_TYPE__" bare_abi "${bare_abi}")
file(CONFIGURE OUTPUT include/prof/detail/bare_abi.h CONTENT "@bare_abi@" @ONLY)

find_program(NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NVCC)
  file(REAL_PATH ${NVCC} nvcc_file)
  cmake_path(GET nvcc_file PARENT_PATH nvcc_folder)
  find_path(CUDA_FOLDER include/cuda.h HINTS ${nvcc_folder}/.. PATHS /usr/local/cuda)
endif()

include(page/embed.cmake)
add_subdirectory(runtime)
add_subdirectory(runtime/modules)
add_subdirectory(plugin)
add_subdirectory(tools/prof)
add_subdirectory(tools/profrewrite)
add_subdirectory(tools/symbolize)
if(CUDA_FOLDER)
  add_subdirectory(runtime/modules/cupti)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
else()
  set_property(GLOBAL PROPERTY PROFREWRITE_PREFIX ${PROJECT_BINARY_DIR})
  include(cmake/profrewriteInstrument.cmake)
endif()
if(PROFREWRITE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
