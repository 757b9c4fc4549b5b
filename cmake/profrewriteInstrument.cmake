# profrewrite_instrument(target [FUNCTIONS glob...] [FILES glob...] [COUNT glob...] [CALLS glob...]
#                        [EXCLUDE glob...])
#
# Profiles the marked code of a target: with the plugin where a language's compiler is Clang, and
# through the profrewrite launcher where it is gcc or nvcc. The global property PROFREWRITE_PREFIX
# is the folder with bin, include and lib.
include_guard(GLOBAL)

# Makes the target's objects out of date when `file` changes. They include an empty header that is
# touched then, which also reaches unity builds and sources that are added later.
function(_profrewrite_depend target language tool file)
  set(stamp "${CMAKE_BINARY_DIR}/CMakeFiles/${tool}_stamp.h")
  if(NOT TARGET ${tool}_stamp)
    if(TARGET ${tool})
      set(file ${tool}) # built by this project
    elseif(NOT EXISTS "${file}")
      message(FATAL_ERROR "profrewrite_instrument: ${language} needs ${file}, which was not built. "
        "Install Clang's development files, and build profrewrite again.")
    endif()
    # Editors read the compile commands before any build.
    if(NOT EXISTS "${stamp}")
      file(TOUCH "${stamp}")
    endif()
    add_custom_command(OUTPUT "${stamp}" COMMAND ${CMAKE_COMMAND} -E touch "${stamp}"
      DEPENDS "${file}" VERBATIM)
    add_custom_target(${tool}_stamp DEPENDS "${stamp}")
  endif()
  add_dependencies(${target} ${tool}_stamp)
  set(flag --include)
  if(CMAKE_${language}_COMPILER_ID STREQUAL "NVIDIA")
    set(flag --pre-include)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${flag}=${stamp}>")
endfunction()

function(_profrewrite_use_plugin target language prefix arguments)
  list(TRANSFORM arguments PREPEND -fplugin-arg-profrewrite-)
  foreach(flag IN ITEMS "-fplugin=${prefix}/lib/libprofrewrite.so" ${arguments})
    string(REPLACE ">" "$<ANGLE-R>" flag "${flag}")
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
  endforeach()
  _profrewrite_depend(${target} ${language} profrewrite_loader "${prefix}/lib/libprofrewrite.so")
endfunction()

function(_profrewrite_use_launcher target language prefix arguments)
  # They go through a file, since CMake takes the <int> of a launcher for a placeholder of its own.
  set(text "")
  foreach(argument IN LISTS arguments)
    string(REGEX REPLACE "[\\\"]" "\\\\\\0" argument "${argument}")
    string(APPEND text "\"--${argument}\"\n")
  endforeach()
  string(MD5 hash "${text}")
  set(options "${CMAKE_BINARY_DIR}/CMakeFiles/profrewrite_${hash}.rsp")
  file(WRITE "${options}" "${text}")
  # Make sees a change of the flags, and none of the launcher.
  target_compile_definitions(${target} PRIVATE PROFREWRITE_OPTIONS_${hash})

  get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
  # A cache must come last, or it would hide the compiler's work from the launcher.
  if(launcher MATCHES "(ccache|distcc)$")
    list(POP_BACK launcher cache)
  else()
    set(cache "")
  endif()
  set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
    ${launcher} "${prefix}/bin/profrewrite" "@${options}" ${cache})
  _profrewrite_depend(${target} ${language} profrewrite_command "${prefix}/bin/profrewrite")
  if(language STREQUAL "CUDA" AND CMAKE_CUDA_HOST_COMPILER MATCHES "clang[^/]*$")
    _profrewrite_depend(${target} CUDA profrewrite_loader "${prefix}/lib/libprofrewrite.so")
  endif()
endfunction()

function(_profrewrite_link target)
  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  if(TARGET profcupti)
    add_dependencies(${target} profcupti)
  endif()
  if("profrewrite::runtime_static" IN_LIST libraries)
    return()
  endif()
  # target_link_libraries would tie the target to one of its two signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES profrewrite::runtime)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type MATCHES "STATIC|OBJECT")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      "$<BUILD_INTERFACE:$<LINK_ONLY:profrewrite::runtime>>")
  endif()
endfunction()

function(profrewrite_instrument target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "FUNCTIONS;FILES;COUNT;CALLS;EXCLUDE")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "profrewrite_instrument: unknown argument '${given_UNPARSED_ARGUMENTS}'; "
      "patterns go after FUNCTIONS, FILES, COUNT, CALLS or EXCLUDE.")
  elseif(NOT TARGET ${target})
    message(FATAL_ERROR "profrewrite_instrument: there is no target named ${target}.")
  endif()
  get_property(is_done TARGET ${target} PROPERTY PROFREWRITE_INSTRUMENTED)
  if(is_done)
    message(FATAL_ERROR "profrewrite_instrument: ${target} is already instrumented; give all its "
      "patterns in one call.")
  endif()
  set_property(TARGET ${target} PROPERTY PROFREWRITE_INSTRUMENTED ON)

  set(arguments "")
  foreach(keyword IN ITEMS FUNCTIONS FILES COUNT CALLS EXCLUDE)
    string(TOLOWER ${keyword} name)
    list(TRANSFORM given_${keyword} PREPEND ${name}=)
    list(APPEND arguments ${given_${keyword}})
  endforeach()

  get_property(prefix GLOBAL PROPERTY PROFREWRITE_PREFIX)
  foreach(language IN ITEMS C CXX CUDA)
    set(compiler "${CMAKE_${language}_COMPILER_ID}")
    if(compiler STREQUAL "Clang")
      _profrewrite_use_plugin(${target} ${language} "${prefix}" "${arguments}")
    elseif(compiler MATCHES "^(GNU|NVIDIA)$")
      _profrewrite_use_launcher(${target} ${language} "${prefix}" "${arguments}")
    elseif(CMAKE_${language}_COMPILER_LOADED)
      message(WARNING "profrewrite_instrument: the ${language} files of ${target} are not "
        "profiled, since their compiler is ${compiler}, and not Clang, gcc or nvcc.")
    endif()
  endforeach()
  _profrewrite_link(${target})
endfunction()
