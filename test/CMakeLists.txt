# A test that lacks a package is skipped aloud, and fails under CI.
function(profrewrite_missing tests package)
  add_test(NAME ${tests} COMMAND sh -c "echo 'needs ${package}'; test -z \"$CI\" && exit 77")
  set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Only a run of the tests builds their programs.
add_custom_target(test_programs)
add_test(NAME build_test_programs
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target all test_programs)
set_tests_properties(build_test_programs PROPERTIES FIXTURES_SETUP test_programs)

add_subdirectory(unit)
# The simulator needs the headers of CUDA 12.8 or later, which has this one.
if(TARGET profcupti AND EXISTS ${CUPTI_INCLUDE_DIR}/cupti_range_profiler.h)
  add_subdirectory(gpu/simulator)
endif()

# The cases also run on sanitized copies of the runtime, built by the newest Clang.
function(add_sanitized_runtime name sanitizers)
  file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/runtime/*.h)
  add_custom_command(OUTPUT runtime-${name}.o
    COMMAND ${CLANG_${newest}_PREFIX}/bin/clang -r -o runtime-${name}.o ${PROFRT_SOURCES} -O1 -g -fPIC
      -fsanitize=${sanitizers} -fno-sanitize-link-runtime -fvisibility=hidden -D_GNU_SOURCE
      -DPROF_SANITIZED -I${PROJECT_SOURCE_DIR}/runtime -I${PROJECT_SOURCE_DIR}/include
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden runtime-${name}.o
    DEPENDS ${PROFRT_SOURCES} ${headers} VERBATIM)
  add_custom_target(runtime_${name}_for_cases DEPENDS runtime-${name}.o)
  add_dependencies(test_programs runtime_${name}_for_cases)
endfunction()

if(PLUGIN_CLANG_VERSIONS)
  list(GET PLUGIN_CLANG_VERSIONS -1 newest)
  set(sanitized_${newest} ${CMAKE_CURRENT_BINARY_DIR})
  add_sanitized_runtime(address address,undefined)
  add_sanitized_runtime(thread thread)
endif()

find_package(Python3 3.8 QUIET)
file(GLOB debians_lits /usr/lib/llvm-*/build/utils/lit)
foreach(version IN LISTS PLUGIN_CLANG_VERSIONS)
  set(prefix ${CLANG_${version}_PREFIX})
  find_program(LIT_${version} NAMES lit.py lit llvm-lit NAMES_PER_DIR
    HINTS ${prefix}/build/utils/lit ${prefix}/bin PATHS ${debians_lits})
  file(GLOB file_check ${prefix}/bin/FileCheck ${prefix}/libexec/llvm/FileCheck)
  if(NOT Python3_FOUND OR NOT LIT_${version} OR NOT file_check)
    profrewrite_missing(lit.clang-${version} "python3, lit and FileCheck (llvm-${version}-tools)")
    continue()
  endif()
  add_test(NAME lit.clang-${version} COMMAND ${Python3_EXECUTABLE} -B ${LIT_${version}} --verbose
    --succinct --no-progress-bar --show-unsupported ${CMAKE_CURRENT_SOURCE_DIR}
    -Dbuild=${PROJECT_BINARY_DIR} -Dclang_version=${version} -Dclang_prefix=${prefix}
    -Dcuda=${CUDA_FOLDER} -Dsanitized=${sanitized_${version}})
  set_tests_properties(lit.clang-${version} PROPERTIES
    FIXTURES_REQUIRED test_programs RUN_SERIAL ON TIMEOUT 7200)
endforeach()
