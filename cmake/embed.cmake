# A script that writes the FILES (relative to ROOT, joined by |) to OUTPUT as C++. With DEFINE, that
# defines embedded_files(), and otherwise it adds to them as the program starts.

string(REPLACE "|" ";" files "${FILES}")
foreach(path IN LISTS files)
  file(READ ${ROOT}/${path} text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()

if(DEFINE)
  set(code "std::map<std::string, std::string_view>& triptych::embedded_files() {
static std::map<std::string, std::string_view> files{\n${entries}};
return files;
}")
else()
  set(code "[[gnu::constructor]] static void add_files() {
triptych::embedded_files().insert({\n${entries}});
}")
endif()
file(WRITE ${OUTPUT} "#include \"backends/embedded.hpp\"\n${code}\n")
