#include "harness/kernels/starters.hpp"

#include "backends/embedded.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/kernels/spec.hpp"

namespace triptych {
namespace {

void require_absent(const Path& path) {
  if (std::error_code unknown; exists(symlink_status(path, unknown)))
    throw bad_input(path.string() + ": it exists already; choose another name");
}

}  // namespace

void write_starter_kernel(const Algorithm& algorithm, const Path& path) {
  const Backend backend = backend_of_source(path);
  if (find_variant(algorithm, backend, to_lower(path.stem())) != nullptr) {
    throw bad_input(path.string() + ": a variant that is built in has this name; choose another");
  }
  require_absent(path);
  const std::string folder = "examples/starters/" + algorithm.name;
  std::string text;
  for (const std::string& line : split(trim(embedded_file(folder + "/contract.txt")), '\n'))
    text += trim("// " + line) + '\n';
  if (path.has_parent_path()) make_folder(path.parent_path());
  write_file(path,
             text.append("\n").append(embedded_file(folder + "/kernel" + extension_of(path))));
}

Path write_starter_problem(const Path& folder, const std::vector<Algorithm>& built_in) {
  const Path problem = (folder / "problem.toml").lexically_normal();
  const std::string name = absolute(problem).lexically_normal().parent_path().filename();
  if (!is_identifier(column_of(name)) || std::ranges::count(built_in, name, &Algorithm::name) > 0) {
    throw bad_input("'" + name +
                    "' cannot be a problem's name, which has letters, digits, - and _, and is not "
                    "that of an algorithm");
  }
  std::map<Path, std::string> files;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("examples/blur/")) {
      files[folder / Path(path).filename()] =
          replace_all(text, "name = \"blur\"", "name = \"" + name + '"');
    }
  }
  for (const auto& [path, text] : files) require_absent(path);
  make_folder(folder);
  for (const auto& [path, text] : files) write_file(path, text);
  return problem;
}

}  // namespace triptych
