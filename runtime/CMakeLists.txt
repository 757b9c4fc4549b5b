file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/runtime/modules/")
list(APPEND sources ${PAGE_SOURCE})
set(PROFRT_SOURCES ${sources} PARENT_SCOPE)

add_library(profrt_settings INTERFACE)
target_include_directories(profrt_settings INTERFACE . ${PROJECT_SOURCE_DIR}/include)
# The program may have its own, instrumented, memcpy or strlen: keep loops from becoming calls.
target_compile_options(profrt_settings INTERFACE -fno-builtin-strlen -fno-plt
  $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns -fno-tree-vectorize>)
# Before glibc 2.34 these are libraries of their own. The runtime refers to dlopen only weakly, so a
# linker that is left to keep libraries as needed would drop libdl.
set(libc_parts -pthread ${CMAKE_DL_LIBS})
target_link_libraries(profrt_settings INTERFACE ${libc_parts})

# Compiled once, for both the shared library and the archive.
add_library(profrt_objects OBJECT ${sources})
target_link_libraries(profrt_objects PRIVATE profrt_settings)
target_compile_options(profrt_objects PRIVATE -fno-lto)

add_library(profrt SHARED $<TARGET_OBJECTS:profrt_objects>)
target_include_directories(profrt INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# Bound at load, since the lazy binder is not safe in signal handlers, and never unloaded.
set(link_options LINKER:-z,now,-z,nodelete,-z,defs,--no-as-needed LINKER:-Bsymbolic-functions)
target_link_options(profrt PRIVATE ${link_options})
target_link_libraries(profrt PRIVATE ${libc_parts})
# Fewer mappings and pages make a quicker start.
target_link_options(profrt PRIVATE LINKER:-z,noseparate-code,--sort-section=name)
set_target_properties(profrt PROPERTIES SOVERSION 1)

# The stub loads this one where the loader has no static thread-local storage left.
add_library(profrt_dynamic_tls SHARED ${sources})
target_link_libraries(profrt_dynamic_tls PRIVATE profrt_settings)
target_compile_definitions(profrt_dynamic_tls PRIVATE PROF_DYNAMIC_TLS)
target_link_options(profrt_dynamic_tls PRIVATE ${link_options})
set_target_properties(profrt_dynamic_tls PROPERTIES OUTPUT_NAME profrt SUFFIX .so.1.dynamic-tls)

# The archive holds one object whose private names are local. They cannot clash with the program's,
# and a use of any function brings in the constructor and the destructor.
add_custom_command(OUTPUT profrt.o
  COMMAND ${CMAKE_LINKER} -r -o profrt.o $<TARGET_OBJECTS:profrt_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden profrt.o
  DEPENDS profrt_objects $<TARGET_OBJECTS:profrt_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(profrt_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/profrt.o)
set_target_properties(profrt_static PROPERTIES OUTPUT_NAME profrt LINKER_LANGUAGE C)
target_include_directories(profrt_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
# Instrumented code may refer to the runtime only weakly, which takes nothing from an archive.
target_link_options(profrt_static INTERFACE LINKER:--undefined=prof_abi_attach)
target_link_libraries(profrt_static INTERFACE ${libc_parts})

add_library(profrewrite::runtime ALIAS profrt)
add_library(profrewrite::runtime_static ALIAS profrt_static)
