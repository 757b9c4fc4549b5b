find_path(LIBDW_INCLUDE_DIR elfutils/libdw.h)
find_library(LIBDW_LIBRARY dw)
find_library(LIBELF_LIBRARY elf)
if(NOT LIBDW_INCLUDE_DIR OR NOT LIBDW_LIBRARY OR NOT LIBELF_LIBRARY)
  message(WARNING "libdw (libdw-dev) was not found, so prof-symbolize, which names the functions "
    "of a sampled profile, is not built.")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(prof-symbolize ${sources})
target_include_directories(prof-symbolize PRIVATE ${LIBDW_INCLUDE_DIR})
target_link_libraries(prof-symbolize PRIVATE ${LIBDW_LIBRARY} ${LIBELF_LIBRARY})
# The demangler is in the C++ library.
set_target_properties(prof-symbolize PROPERTIES LINKER_LANGUAGE CXX
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
