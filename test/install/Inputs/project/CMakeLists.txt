# A user's project. With FROM_GIT it fetches profrewrite, and otherwise it finds an installation.
cmake_minimum_required(VERSION 3.22)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(user LANGUAGES C CXX CUDA)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(profrewrite GIT_REPOSITORY "${FROM_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(profrewrite)
else()
  find_package(profrewrite 0.1 REQUIRED)
endif()

add_library(counting STATIC counting.c)
profrewrite_instrument(counting FILES *.c EXCLUDE left_out)

add_executable(app main.cpp kernel.cu)
target_link_libraries(app counting)
target_precompile_headers(app PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/shapes.h>")
profrewrite_instrument(app FUNCTIONS "first<int, char>" "geo::*" "std::*")
