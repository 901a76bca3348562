# A script that writes embedded_files() to OUTPUT, from the FILES (relative to ROOT, joined by |).

string(REPLACE "|" ";" files "${FILES}")
foreach(path IN LISTS files)
  file(READ ${ROOT}/${path} text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"backends/embedded.hpp\"
const std::map<std::string, std::string_view>& triptych::embedded_files() {
static const std::map<std::string, std::string_view> files{
${entries}};
return files;
}
")
