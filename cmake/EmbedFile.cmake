# Writes the C file OUTPUT, which defines the array NAME as the bytes of FILE, and NAME_size.
file(READ ${FILE} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char ${NAME}[] = {${bytes}};\n"
  "const unsigned ${NAME}_size = sizeof ${NAME};\n")
