# A script that writes the FILES (relative to ROOT, joined by |) to OUTPUT as C++. That defines
# FUNCTION, which adds them to embedded_files() as the program starts.

string(REPLACE "|" ";" files "${FILES}")
foreach(path IN LISTS files)
  file(READ ${ROOT}/${path} text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"backends/embedded.hpp\"
extern \"C\" [[gnu::constructor]] void ${FUNCTION}() {
triptych::embedded_files().insert({\n${entries}});
}
")
