# The installation and its .deb. The programs find each other by relative paths, so the folders
# have fixed names.
foreach(target IN ITEMS profrt profrt_dynamic_tls profrt_static profcupti prof profrewrite_command
    prof-symbolize)
  if(TARGET ${target})
    install(TARGETS ${target} RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
  endif()
endforeach()
if(PLUGIN_CLANG_VERSIONS)
  list(TRANSFORM PLUGIN_CLANG_VERSIONS PREPEND profrewrite- OUTPUT_VARIABLE plugins)
  install(TARGETS profrewrite_loader ${plugins} DESTINATION lib)
endif()
if(TARGET profrewrite_command)
  install(TARGETS profrewrite_overlay DESTINATION lib/profrewrite)
  # The rewriter reads Clang's own headers.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${REWRITER_CLANG_VERSION}-dev)
endif()

include(CMakePackageConfigHelpers)
set(package lib/cmake/profrewrite)
write_basic_package_version_file(${package}/profrewriteConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
configure_file(cmake/profrewriteConfig.cmake ${package}/profrewriteConfig.cmake COPYONLY)
configure_file(cmake/profrewriteInstrument.cmake ${package}/profrewriteInstrument.cmake COPYONLY)
configure_file(cmake/profrewrite.pc.in lib/pkgconfig/profrewrite.pc @ONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig DESTINATION lib)

install(DIRECTORY include/prof DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/include/prof/detail/bare_abi.h DESTINATION include/prof/detail)
install(DIRECTORY docs/man/ DESTINATION share/man/man1)
install(DIRECTORY docs examples DESTINATION share/doc/profrewrite PATTERN man EXCLUDE)
install(FILES README.md LICENSE DESTINATION share/doc/profrewrite)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The profrewrite developers")
set(CPACK_PACKAGE_DESCRIPTION
  "Times marked functions and code, through a Clang plugin or a launcher for gcc and nvcc.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
