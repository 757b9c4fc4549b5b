add_library(simulated_driver SHARED EXCLUDE_FROM_ALL calls.c contexts.c streams.c work.c)
target_include_directories(simulated_driver SYSTEM PUBLIC ${CUDA_FOLDER}/include)
set_target_properties(simulated_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/simulator)
add_dependencies(test_programs simulated_driver)
