find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
  message(WARNING "jansson (libjansson-dev) was not found, so prof is not built.")
  return()
endif()

# prof has the runtime's profile type and writers, and none of its recording.
set(runtime ${PROJECT_SOURCE_DIR}/runtime)
file(GLOB sources CONFIGURE_DEPENDS *.c ${runtime}/base/*.c ${runtime}/profile/*.c
  ${runtime}/report/*.c)
add_executable(prof ${sources} ${PAGE_SOURCE})
target_include_directories(prof PRIVATE ${runtime} ${JANSSON_INCLUDE_DIR})
target_compile_definitions(prof PRIVATE PROF_VERSION="${PROJECT_VERSION}")
target_link_libraries(prof PRIVATE ${JANSSON_LIBRARY} m -pthread)
set_target_properties(prof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
