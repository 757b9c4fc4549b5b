find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  profrewrite_missing("unit" "cmocka (libcmocka-dev)")
  return()
endif()

# Each test is built with the runtime's sources, once for each sanitizer.
set(address_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
set(thread_flags -fsanitize=thread)
set(real_clock ${PROFRT_SOURCES})
list(FILTER real_clock INCLUDE REGEX "/base/clock.c$")
list(REMOVE_ITEM PROFRT_SOURCES ${real_clock})

function(add_runtime_objects name sanitizer)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROFRT_SOURCES} ${ARGN})
  target_link_libraries(${name} PUBLIC profrt_settings ${CMOCKA_LIBRARY} m)
  target_include_directories(${name} PUBLIC ${CMOCKA_INCLUDE_DIR})
  target_compile_definitions(${name} PUBLIC PROF_SANITIZED
    UNIT_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_options(${name} PUBLIC ${${sanitizer}_flags} -O1 -g)
  target_link_options(${name} PUBLIC ${${sanitizer}_flags})
endfunction()

add_runtime_objects(runtime_address address ${real_clock})
add_runtime_objects(runtime_thread thread ${real_clock})
add_runtime_objects(runtime_fake_clock address fake_clock.c)
target_compile_definitions(runtime_fake_clock PUBLIC PROF_FAKE_CLOCK)

function(add_unit_test name runtime)
  set(target ${name}_on_${runtime})
  add_executable(${target} EXCLUDE_FROM_ALL ${name}_test.c)
  target_link_libraries(${target} PRIVATE runtime_${runtime})
  add_dependencies(test_programs ${target})
  # Older ThreadSanitizers cannot cope with the address randomisation of recent kernels.
  add_test(NAME unit.${name}.${runtime} COMMAND setarch -R $<TARGET_FILE:${target}>)
  set_tests_properties(unit.${name}.${runtime} PROPERTIES
    ENVIRONMENT PROF_REPORT=none FIXTURES_REQUIRED test_programs)
endfunction()

add_unit_test(figures address)
add_unit_test(model fake_clock)
add_unit_test(statistics fake_clock)
add_unit_test(adaptive fake_clock)
add_unit_test(threads address)
add_unit_test(threads thread)
add_unit_test(metrics address)
add_unit_test(metrics thread)
set_property(TEST unit.adaptive.fake_clock APPEND PROPERTY ENVIRONMENT PROF_TIMING=adaptive)
