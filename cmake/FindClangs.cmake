# Finds every Clang that is installed with its development files. For each major version NN in the
# list `result`, CLANG_NN_PREFIX is the folder with its bin, include and lib.
#
# find_package(Clang) cannot do this: it handles one version, and needs all of LLVM's libraries.
function(profrewrite_find_clangs result)
  # Debian's, and Fedora's older ones.
  file(GLOB prefixes /usr/lib/llvm-* /usr/lib/llvm[0-9]* /usr/lib64/llvm[0-9]*)
  find_program(clang_on_path clang NO_CACHE)
  if(clang_on_path)
    file(REAL_PATH "${clang_on_path}" clang_on_path)
    cmake_path(GET clang_on_path PARENT_PATH bin)
    cmake_path(GET bin PARENT_PATH prefix)
    list(PREPEND prefixes "${prefix}")
  endif()

  set(versions "")
  foreach(prefix IN LISTS CMAKE_PREFIX_PATH prefixes)
    get_filename_component(prefix "${prefix}" ABSOLUTE)
    # On Fedora and RHEL, llvm-config.h only includes llvm-config-64.h.
    file(GLOB configs "${prefix}/include/llvm/Config/llvm-config*.h")
    set(version 0)
    foreach(config IN LISTS configs)
      file(STRINGS "${config}" line REGEX "define LLVM_VERSION_MAJOR")
      if(line MATCHES "[0-9]+")
        set(version ${CMAKE_MATCH_0})
      endif()
    endforeach()
    if(version LESS 14 OR NOT EXISTS "${prefix}/include/clang/AST/ASTConsumer.h")
      continue()
    endif()
    # The first folder of a version counts, unless it lacks the compiler.
    if(NOT version IN_LIST versions OR NOT EXISTS "${CLANG_${version}_PREFIX}/bin/clang")
      list(APPEND versions ${version})
      set(CLANG_${version}_PREFIX "${prefix}" CACHE INTERNAL "")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES versions)
  list(SORT versions COMPARE NATURAL)
  set(${result} "${versions}" PARENT_SCOPE)
endfunction()
