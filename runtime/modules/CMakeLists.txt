# The libraries that prof run has a program load.
set(folder ${PROJECT_BINARY_DIR}/lib/profrewrite)

function(add_module name sources_folder)
  file(GLOB sources CONFIGURE_DEPENDS ${sources_folder}/*.c)
  add_library(${name} MODULE ${sources})
  target_link_libraries(${name} PRIVATE profrt_settings)
  target_link_options(${name} PRIVATE LINKER:--no-as-needed,-z,now,-z,nodelete)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${folder}/${CMAKE_SYSTEM_PROCESSOR}$<0:>
    INSTALL_RPATH $ORIGIN/../.. BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${name} DESTINATION lib/profrewrite/${CMAKE_SYSTEM_PROCESSOR})
endfunction()

add_module(profpreload preload)
add_module(profheap heap)
add_module(profnvtx nvtx)
add_module(profkokkos kokkos)
target_link_libraries(profpreload PRIVATE profrt)
target_link_libraries(profheap PRIVATE profrt) # so that the runtime starts first
# The compiler must not take its malloc for libc's, and std::bad_alloc passes through it.
target_compile_options(profheap PRIVATE -fno-builtin-malloc -fno-builtin-free -fexceptions)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

# LD_PRELOAD names lib/profrewrite/$PLATFORM/, and each process's loader fills in the platform. So a
# 32-bit child finds an empty library of its own kind, and prints no error.
file(MAKE_DIRECTORY ${folder}/i686)
foreach(alias IN ITEMS haswell xeon_phi)
  file(CREATE_LINK x86_64 ${folder}/${alias} SYMBOLIC)
  install(FILES ${folder}/${alias} DESTINATION lib/profrewrite)
endforeach()
foreach(name IN ITEMS profpreload profheap)
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM
    COMMAND ${CMAKE_C_COMPILER} -m32 -shared -nostdlib -x c /dev/null -o ${folder}/i686/lib${name}.so)
  install(FILES ${folder}/i686/lib${name}.so DESTINATION lib/profrewrite/i686)
endforeach()
