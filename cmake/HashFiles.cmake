# A script that writes OUTPUT, a C file with the hashes of FILES.
set(hashes "")
foreach(file IN LISTS FILES)
  file(SHA1 "${file}" hash)
  string(APPEND hashes "${hash}")
endforeach()
file(WRITE "${OUTPUT}" "__attribute__((used)) static const char hashes[] = \"${hashes}\";\n")
