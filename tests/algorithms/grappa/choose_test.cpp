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

  // Saves as block.npy the middle 20 x 20 samples of what `sample` makes of full.npy.
  using Sampler = std::function<std::complex<double>(const Kspace& full, int coil, int y, int x)>;
  static void save_block(const Sampler& sample) {
    const Array array = read_array("full.npy").array;
    const Kspace full{array.values(), array.layout().without_vectors().extent(), Axis::y};
    std::vector<float> parts;
    for (int i = 0; i < full.size.z * 400; ++i) {
      const std::complex<float> value(sample(full, i / 400, 22 + i / 20 % 20, 22 + i % 20));
      parts.insert(parts.end(), {value.real(), value.imag()});
    }
    const Layout numbers{.shape = {full.size.z, 20, 20}};
    const auto writer = open_writer("block.npy", numbers.with_vectors(2, Vectors::complex));
    writer->append(parts);
    writer->finish();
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

TEST_F(Choosing, KeepsTheBrightCentreFromDecidingTheWeights) {
  save_scan(0.003, spaced(5));
  EXPECT_LT(error_with(""), 0.9 * error_with("--balance none"));
}

TEST_F(Choosing, RefusesABlockWithOneLineOfFits) {
  save_scan(0.003, [](int line) { return (line >= 30 && line <= 35) || line % 5 == 0; });
  EXPECT_THAT(run("").complaints, HasSubstr("block of 6 lines is too small to choose"));
  EXPECT_EQ(run("--regularization 0.1").status, 0);
}

TEST_F(Choosing, IsNotMisledIntoATallKernel) {
  save_scan(0, [](int line) { return (line >= 16 && line < 48) || line % 4 == 2; });
  const double least = std::min(error_with("--kernel 11x2"), error_with("--kernel 5x4"));
  EXPECT_LT(error_with(""), 1.03 * least);
}

TEST_F(Choosing, IsPrintedAndStoredAndKeepsWhatIsGiven) {
  save_scan(0.01, spaced(3));
  const Finished finished = run();
  EXPECT_THAT(finished.complaints, HasSubstr("chose a kernel of"));
  const nlohmann::json row = row_of(finished);
  EXPECT_EQ(error_with("--kernel " + row.at("kernel").get<std::string>() + " --regularization " +
                       row.at("regularization").dump() + " --balance " +
                       row.at("balance").get<std::string>()),
            row.at("image_error"));
  EXPECT_EQ(row_of(run("--kernel 1x2")).at("kernel"), "1x2");
  EXPECT_EQ(row_of(run("--balance none")).at("balance"), "none");
  const nlohmann::json given = row_of(run("--regularization 0.7"));
  EXPECT_EQ(given.at("regularization"), 0.7);
  EXPECT_EQ(given.at("balance"), "none");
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

// Mixing neighbouring samples multiplies the object by a wave, and leaves the coils as they are.
TEST_F(Choosing, TakesACalibrationOfAnotherContrastAndScale) {
  const double unfilled = save_scan(0.002, [](int line) { return line % 2 == 0; });
  save_block([](const Kspace& k, int coil, int y, int x) {
    return std::polar(1e4, 1.0) * (k(coil, y, x) + 0.7 * k(coil, y + 2, x - 3));
  });
  EXPECT_LT(error_with("--calibration block.npy"), 0.1 * unfilled);
}

TEST_F(Choosing, RefusesACalibrationThatDoesNotBelongToTheScan) {
  save_scan(0.002, [](int line) { return line % 2 == 0; });
  const std::map<std::string, Sampler> mistakes{
      {"kx and ky swapped", [](auto& k, int coil, int y, int x) { return k(coil, x, y); }},
      {"kx reversed", [](auto& k, int coil, int y, int x) { return k(coil, y, 64 - x); }},
      {"ky reversed", [](auto& k, int coil, int y, int x) { return k(coil, 64 - y, x); }},
      {"conjugated", [](auto& k, int coil, int y, int x) { return std::conj(k(coil, y, x)); }},
      {"coils in another order",
       [](auto& k, int coil, int y, int x) { return k(coil < 2 ? 1 - coil : coil, y, x); }},
      {"gain or phase",
       [](auto& k, int coil, int y, int x) { return k(coil, y, x) * (coil == 3 ? -1.0 : 1.0); }}};
  for (const auto& [cause, sample] : mistakes) {
    save_block(sample);
    const Finished finished = run("--calibration block.npy");
    EXPECT_EQ(finished.status, 2) << cause;
    EXPECT_THAT(finished.complaints, HasSubstr(cause));
  }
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
  EXPECT_EQ(task.options.balance, Balance::none);
}

}  // namespace
}  // namespace triptych::grappa
