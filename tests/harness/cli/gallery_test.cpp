// The commands of docs/gallery.md, as they are written there.
#include <cmath>
#include <numeric>

#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Gallery = InScratchFolder;

// The root mean square of their difference, over the deviation of the kept one. A picture of one
// shade, such as a black one, has at least 1.
double difference_between(const Array& made, const Array& kept) {
  const std::span<const float> right = kept.values();
  const double mean =
      std::accumulate(right.begin(), right.end(), 0.0) / static_cast<double>(right.size());
  double misses = 0;
  double deviations = 0;
  for (std::size_t i = 0; i < right.size(); ++i) {
    misses += std::pow(made.values()[i] - right[i], 2);
    deviations += std::pow(right[i] - mean, 2);
  }
  return std::sqrt(misses / deviations);
}

TEST_F(Gallery, ItsCommandsMakeItsPictures) {
  const Path docs = Path(TRIPTYCH_ROOT) / "docs";
  if (!exists(docs)) GTEST_SKIP() << "the tests run away from their sources";
  copy(docs / "gallery.md", "gallery.md");
  const Finished run = shell("sed -n '/^```sh/,/^```/p' gallery.md | grep -v '^```' | bash -e");
  ASSERT_EQ(run.status, 0) << run.complaints;
  for (const Path& kept : std::filesystem::directory_iterator(docs / "pictures")) {
    const Array made = read_array(kept.filename()).array;
    const Array expected = read_array(kept).array;
    ASSERT_EQ(made.layout().shape, expected.layout().shape) << kept;
    // Backends round differently, and a hologram's phases wrap.
    EXPECT_LT(difference_between(made, expected), 0.3) << kept;
  }
}

}  // namespace
}  // namespace triptych
