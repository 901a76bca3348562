#include <nlohmann/json.hpp>

#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

using Unfolding = InScratchFolder;

Finished run_grappa(const std::string& flags) {
  return triptych("run grappa --backend cpu " + flags);
}

void save_ones(const Path& path, const std::vector<std::int64_t>& shape) {
  const Layout layout = Layout{.shape = shape}.with_vectors(2, Vectors::complex);
  const auto writer = open_writer(path, layout);
  writer->append(std::vector<float>(layout.count(), 1));
  writer->finish();
}

// BART makes the k-space and the pattern, and judges both results.
TEST_F(Unfolding, BartsPhantomAlongEachOfItsAxes) {
  if (!is_installed("bart")) GTEST_SKIP() << "BART is not installed";
  const Finished finished = shell(R"(set -e
    bart phantom -x 64 -k -s 8 full
    bart upat -Y 64 -Z 1 -y 2 -z 1 -c 10 pattern
    bart fmac full pattern under
    for other in 2 0 1; do
      bart transpose 1 $other full full
      bart transpose 1 $other under under
      triptych run grappa --backend cpu --kspace under -o filled.cfl --image image.cfl
      bart nrmse -t 0.03 full filled
      bart fft -u -i 7 filled coils
      bart rss 8 coils rss
      bart nrmse -t 1e-5 rss image
    done)");
  EXPECT_EQ(finished.status, 0) << finished.output << finished.complaints;
}

TEST_F(Unfolding, SavesSlicesInEitherFormatAndScoresThem) {
  const std::string problem = "--size 30x40 --coils 4 --acceleration 2 --slice-count 2 ";
  ASSERT_EQ(run_grappa(problem + "-o k.npy --image i.npy --preview k.png").status, 0);
  ASSERT_EQ(run_grappa(problem + "-o k.cfl --image i.png").status, 0);
  EXPECT_THAT(shell("head -n 1 k.npy").output,
              AllOf(HasSubstr("'<c8'"), HasSubstr("(2, 4, 40, 30)")));
  EXPECT_EQ(read_text("k.hdr"), "# Dimensions\n30 40 1 4 1 1 1 1 1 1 1 1 1 2 1 1\n");
  EXPECT_EQ(values_of(read_array("k.hdr").array), values_of(read_array("k.npy").array));
  EXPECT_THAT(read_array("i.npy").array.layout().shape, ElementsAre(2, 40, 30));

  const Finished again = run_grappa("--kspace k.cfl --truth k.npy --json");
  EXPECT_THAT(again.complaints, HasSubstr("nothing is filled"));
  EXPECT_EQ(nlohmann::json::parse(again.output).front().at("image_error"), 0);
}

TEST_F(Unfolding, MistakesAreNamed) {
  save_ones("k.npy", {4, 20, 20});
  save_ones("last.npy", {40, 30, 8});
  save_ones("three.npy", {3, 20, 20});
  save_ones("flat.npy", {20, 20});
  save_ones("cut.cfl", {4, 20, 20});
  std::filesystem::resize_file("cut.cfl", 100);
  ASSERT_EQ(triptych("run increment --backend cpu -o real.npy").status, 0);
  const std::map<std::string, std::string> causes{
      {"--kspace last.npy", "coils last"},
      {"--kspace flat.npy", "[coil][ky][kx]"},
      {"--kspace real.npy", "takes complex ones"},
      {"--kspace cut.cfl", "cut.cfl"},
      {"--kspace k.npy --calibration three.npy", "it has 4 coils, and the calibration block 3"},
      {"--kspace k.npy --truth three.npy", "of shape (4, 20, 20)"},
      {"--kspace k.npy --acceleration 2", "its acceleration is 1; leave out --acceleration"},
      {"--kspace k.npy -o k.tif", "complex values are written to .npy or .cfl"},
      {"--kernel 4x5", "an odd number of readout points"},
      {"--calibration-lines 8", "too small"}};
  for (const auto& [flags, cause] : causes) {
    const Finished finished = run_grappa(flags);
    EXPECT_EQ(finished.status, 2) << flags;
    EXPECT_THAT(finished.complaints, HasSubstr(cause));
  }
}

TEST_F(Unfolding, TakesANarrowBlockOfManyCoilsAndRefusesASwappedOne) {
  save_ones("k.npy", {16, 20, 30});
  save_ones("narrow.npy", {16, 20, 8});
  save_ones("swapped.npy", {16, 30, 8});
  EXPECT_EQ(run_grappa("--kspace k.npy --calibration narrow.npy").status, 0);
  const Finished swapped = run_grappa("--kspace k.npy --calibration swapped.npy");
  EXPECT_EQ(swapped.status, 2);
  EXPECT_THAT(swapped.complaints, HasSubstr("swapped?"));
}

TEST_F(Unfolding, RefusesRealPoissonDiscSampling) {
  const std::optional<Path> scan = real_data("mri/cartesian_ksp.npy");
  if (!scan) GTEST_SKIP() << "TRIPTYCH_DATA has no such scan";
  EXPECT_THAT(run_grappa("--kspace " + scan->string()).complaints,
              HasSubstr("its sampling is irregular"));
}

}  // namespace
}  // namespace triptych
