// The README and the pages under docs/.
#include <regex>

#include "backends/support/text.hpp"
#include "harness/report/composition.hpp"
#include "harness/report/writers/markdown.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

Path in_project(const std::string& name) {
  return Path(TRIPTYCH_ROOT) / name;
}

std::string table_from_run(const std::string& name, const std::string& run) {
  for (const Block& block : compose(open_runs({in_project(run)}), catalogue()).document) {
    const auto* table = std::get_if<Table>(&block);
    if (table != nullptr && table->name == name) return to_markdown({*table});
  }
  return "no such table";
}

TEST(Manual, TheReadmesFiguresAreThoseOfThePublishedRuns) {
  const std::string readme = read_file(in_project("README.md"));
  const std::regex marker(R"(<!-- (\S+) of (results/\S+) -->\n)");
  const std::vector<std::smatch> tables(std::sregex_iterator(readme.begin(), readme.end(), marker),
                                        {});
  ASSERT_FALSE(tables.empty());
  for (const std::smatch& table : tables) {
    EXPECT_THAT(table.suffix().str(),
                testing::StartsWith(table_from_run(table[1], table[2]) + "\n<!-- end -->"))
        << "plots/publish brings the README up to date";
  }
}

// The limit is the length of the first release's manual: to add a page, shorten another.
TEST(Manual, ItStaysShort) {
  std::size_t words = split_words(read_file(in_project("README.md"))).size();
  for (const auto& page : std::filesystem::directory_iterator(in_project("docs"))) {
    if (page.path().extension() == ".md") words += split_words(read_file(page)).size();
  }
  EXPECT_LE(words, 19'400);
}

}  // namespace
}  // namespace triptych
