# Writes OUTPUT, a C file that defines the array NAME as the bytes of FILE, and NAME_bytes as their count.
file(READ "${FILE}" hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE "${OUTPUT}" "#include <stddef.h>\nconst unsigned char ${NAME}[] = {${bytes}};\n"
     "const size_t ${NAME}_bytes = sizeof ${NAME};\n")
