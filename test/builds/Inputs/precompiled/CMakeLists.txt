cmake_minimum_required(VERSION 3.22)
project(precompiled LANGUAGES CXX)
add_executable(app main.cpp other.cpp)
target_precompile_headers(app PRIVATE common.h)
