# cmake -DPAGE=FOLDER -DOUTPUT=FILE.c -P embed_page.cmake
# Puts page.html, with each "@include NAME@" replaced by that file, into a C array.
file(READ "${PAGE}/page.html" html)
string(REGEX MATCHALL "@include [^@]+@" includes "${html}")
foreach(include IN LISTS includes)
  string(REGEX REPLACE "@include (.+)@" "\\1" name "${include}")
  file(READ "${PAGE}/${name}" text)
  string(REPLACE "${include}" "${text}" html "${html}")
endforeach()
string(HEX "${html}" hex)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
file(WRITE "${OUTPUT}" "const char page_template[] = \"${bytes}\";\n")
