# LD_PRELOAD names lib/profrewrite/$PLATFORM/libprofpreload.so, and each process's loader fills in
# the platform. So a 32-bit child finds an empty library of its own kind, and prints no error.
set(folder ${PROJECT_BINARY_DIR}/lib/profrewrite)
add_library(profpreload MODULE preload.c)
target_link_libraries(profpreload PRIVATE profrt profrt_settings)
target_link_options(profpreload PRIVATE LINKER:--no-as-needed,-z,now)
set_target_properties(profpreload PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${folder}/${CMAKE_SYSTEM_PROCESSOR}$<0:>
  INSTALL_RPATH $ORIGIN/../.. BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS profpreload DESTINATION lib/profrewrite/${CMAKE_SYSTEM_PROCESSOR})
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

file(MAKE_DIRECTORY ${folder}/i686)
foreach(alias IN ITEMS haswell xeon_phi)
  file(CREATE_LINK x86_64 ${folder}/${alias} SYMBOLIC)
  install(FILES ${folder}/${alias} DESTINATION lib/profrewrite)
endforeach()
add_custom_command(TARGET profpreload POST_BUILD VERBATIM
  COMMAND ${CMAKE_C_COMPILER} -m32 -shared -nostdlib -x c /dev/null -o ${folder}/i686/libprofpreload.so)
install(FILES ${folder}/i686/libprofpreload.so DESTINATION lib/profrewrite/i686)
