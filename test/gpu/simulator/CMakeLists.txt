set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/simulator)

add_library(simulated_driver SHARED EXCLUDE_FROM_ALL calls.c contexts.c streams.c work.c)
target_include_directories(simulated_driver SYSTEM PUBLIC ${CUDA_FOLDER}/include ${CUPTI_INCLUDE_DIR})
set_target_properties(simulated_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

add_library(simulated_cupti SHARED EXCLUDE_FROM_ALL activity.c cupti.c)
target_link_libraries(simulated_cupti PRIVATE simulated_driver)
get_directory_property(cuda_major DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/modules/cupti DEFINITION cuda_major)
set_target_properties(simulated_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION ${cuda_major}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/simulator/cupti)

add_dependencies(test_programs simulated_cupti)
