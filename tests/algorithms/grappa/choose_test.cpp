// The defaults for a user's scan, judged by the same scan fully sampled.
#include <cmath>

#include "algorithms/grappa/grappa.hpp"
#include "algorithms/grappa/problem/fourier.hpp"
#include "algorithms/grappa/problem/synthetic.hpp"
#include "algorithms/random.hpp"
#include "harness/formats/array_file.hpp"
#include "tests/support/support.hpp"

#include <nlohmann/json.hpp>

namespace triptych::grappa {
namespace {

constexpr int kScanSide = 64;

class Choosing : public InScratchFolder {
 protected:
  using IsAcquired = std::function<bool(int line)>;

  // The middle 20 lines, and those at multiples of `distance`, rounded.
  static IsAcquired spaced(double distance) {
    return [=](int line) {
      const bool in_block = line >= 22 && line < 42;
      return in_block || std::lround(std::round(line / distance) * distance) == line;
    };
  }

  // Saves the phantom as full.npy and under.npy, and returns the image error of the latter.
  static double save_scan(double noise, const IsAcquired& is_acquired, int coils = 6) {
    const Task task = resolve({{"size", "64x64"}, {"coils", std::to_string(coils)}}, {});
    const std::vector<Phasor> full = synthetic_slice(task, 0);
    std::vector<Phasor> under(full.size(), Phasor{0, 0});
    for (std::size_t i = 0; i < full.size(); ++i) {
      const Phasor added{static_cast<float>(noise * random_normal(7, i)),
                         static_cast<float>(noise * random_normal(8, i))};
      if (is_acquired(static_cast<int>(i / kScanSide % kScanSide))) under[i] = full[i] + added;
    }
    const std::vector<float> truth = save("full.npy", task, full);
    const std::vector<float> unfilled = save("under.npy", task, under);
    double misses = 0;
    double squares = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      misses += std::pow(unfilled[i] - truth[i], 2);
      squares += std::pow(truth[i], 2);
    }
    return std::sqrt(misses / squares);
  }

  static Finished run(const std::string& flags = "") {
    return triptych("run grappa --backend cpu --kspace under.npy --truth full.npy --json " + flags);
  }
  static nlohmann::json row_of(const Finished& finished) {
    EXPECT_EQ(finished.status, 0) << finished.complaints;
    return nlohmann::json::parse(finished.output).front();
  }
  static double error_with(const std::string& flags) {
    return row_of(run(flags)).at("image_error");
  }

 private:
  // Returns the image.
  static std::vector<float> save(const Path& path, const Task& task, std::vector<Phasor> kspace) {
    const auto writer = open_writer(path, task.layout);
    writer->append({reinterpret_cast<const float*>(kspace.data()), 2 * kspace.size()});
    writer->finish();
    std::vector<float> image(task.image_layout().count());
    CoilTransform(task.options.size).make_image(kspace.data(), kspace.data(), image, 1);
    return image;
  }
};

TEST_F(Choosing, IsNearTheBestAndBetterThanUnfilledAtAnyNoise) {
  for (const auto& [noise, distance] : {std::pair(0.0, 3.0), {0.01, 2.7}, {0.05, 5.0}}) {
    const double unfilled = save_scan(noise, spaced(distance));
    double least = unfilled;
    for (const std::string regularization : {"1e-5", "1e-3", "1e-2", "0.1", "1"})
      least = std::min(least, error_with("--kernel 5x2 --regularization " + regularization));
    const double error = error_with("");
    EXPECT_LT(error, unfilled) << noise;
    EXPECT_LT(error, 1.1 * least) << noise;
  }
}

TEST_F(Choosing, IsPrintedAndStoredAndKeepsWhatIsGiven) {
  save_scan(0.01, spaced(3));
  const Finished finished = run();
  EXPECT_THAT(finished.complaints, HasSubstr("chose a kernel of"));
  const nlohmann::json row = row_of(finished);
  EXPECT_EQ(error_with("--kernel " + row.at("kernel").get<std::string>() + " --regularization " +
                       row.at("regularization").dump()),
            row.at("image_error"));
  EXPECT_EQ(row_of(run("--kernel 1x2")).at("kernel"), "1x2");
  EXPECT_EQ(row_of(run("--regularization 0.7")).at("regularization"), 0.7);
}

TEST_F(Choosing, AllowsForACalibrationThatIsCleanerThanTheScan) {
  save_scan(0, [](int line) { return line >= 22 && line < 42; });
  std::filesystem::rename("under.npy", "block.npy");
  save_scan(0.05, [](int line) { return line % 4 == 0; });
  const std::string flags = "--calibration block.npy ";
  const double least = std::min(error_with(flags + "--regularization 0.03"),
                                error_with(flags + "--regularization 0.3"));
  EXPECT_LT(error_with(flags), 1.15 * least);
}

TEST_F(Choosing, RefusesWhatNoSettingsUnfold) {
  save_scan(0, spaced(4), 3);
  EXPECT_THAT(run().complaints, HasSubstr("error: under.npy: 3 coils cannot unfold R = 4"));
  save_scan(0, [](int line) { return line < 8 || line % 5 == 2 || line % 5 == 4; });
  EXPECT_THAT(run().complaints, HasSubstr("no calibration block around the centre"));
}

TEST(SyntheticKspace, KeepsFixedSettings) {
  const Task task = resolve({}, {});
  EXPECT_EQ(task.settings.text("kernel"), "5x4");
  EXPECT_FALSE(task.settings.has("weights"));
  EXPECT_EQ(task.options.weights, Weights::lattice);
}

}  // namespace
}  // namespace triptych::grappa
