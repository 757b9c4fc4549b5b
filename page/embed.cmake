# Puts page.html, with each "@include NAME@" replaced by that file, into a C array. Sets
# PAGE_SOURCE to the C file, which both the runtime and prof are built with.
function(embed_page output)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/page.html)
  file(READ ${folder}/page.html html)
  string(REGEX MATCHALL "@include [^@]+@" includes "${html}")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "@include (.+)@" "\\1" name "${include}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} text)
    string(REPLACE "${include}" "${text}" html "${html}")
  endforeach()
  string(HEX "${html}" hex)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  # In a section of its own, it does not come between the constants that every start reads.
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT
    "__attribute__((section(\".prof_page\"))) const char page_template[] = \"@bytes@\";\n")
endfunction()

set(PAGE_SOURCE ${PROJECT_BINARY_DIR}/page.c)
embed_page(${PAGE_SOURCE})
