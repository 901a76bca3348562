// The commands of docs/gallery.md, as they are written there.
#include "harness/io/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Gallery = InScratchFolder;

TEST_F(Gallery, ItsCommandsMakeItsPictures) {
  const Path docs = Path(TRIPTYCH_ROOT) / "docs";
  if (!exists(docs)) GTEST_SKIP() << "the tests run away from their sources";
  copy(docs / "gallery.md", "gallery.md");
  const Finished run = shell("sed -n '/^```sh/,/^```/p' gallery.md | grep -v '^```' | bash -e");
  ASSERT_EQ(run.status, 0) << run.complaints;
  for (const Path& kept : std::filesystem::directory_iterator(docs / "pictures")) {
    EXPECT_EQ(read_array(kept.filename()).array.layout().shape,
              read_array(kept).array.layout().shape);
  }
}

}  // namespace
}  // namespace triptych
