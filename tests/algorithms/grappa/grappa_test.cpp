// Every variant, on k-space whose missing samples are known.
#include "algorithms/grappa/grappa.hpp"

#include <numbers>

#include "algorithms/random.hpp"
#include "backends/support/fft.hpp"
#include "tests/support/every_variant.hpp"

namespace triptych::grappa {
namespace {

using Parts = std::vector<float>;
using Number = std::complex<double>;
using testing::FloatNear;
using testing::Pointwise;

// From `value(coil, kx, ky)`.
template <class Function>
Parts kspace_of(const Extent& size, const Function& value) {
  Parts parts;
  for (std::int64_t i = 0; i < size.count(); ++i) {
    const Complex sample(value(i / size.x / size.y, i % size.x, i / size.x % size.y));
    parts.insert(parts.end(), {sample.real(), sample.imag()});
  }
  return parts;
}

// Each coil sees white noise one line further on, and so holds exactly what another lacks.
Number staggered(std::int64_t coil, std::int64_t line, std::int64_t point) {
  return {random_normal(line + coil, point), random_normal(line + coil, 1000 + point)};
}

class Filling : public EveryVariant<Reconstructor> {
 protected:
  struct Result {
    Parts filled;
    Parts image;
  };

  Result reconstruct(const Options& options, const Parts& kspace, const Parts& calibration = {}) {
    Sampling sampling = find_sampling(mask_of(kspace, options.size));
    if (options.calibration)
      sampling.block = find_block(mask_of(calibration, *options.calibration), sampling.axis);
    Result result{Parts(kspace.size(), NAN), Parts(options.size.x * options.size.y, NAN)};
    StageClock clock(device());
    make(options)->reconstruct(sampling, {kspace, calibration, result.filled, result.image}, clock);
    return result;
  }

  Measurement measure(const Settings& settings) {
    const Algorithm& grappa = find_algorithm(catalogue(), "grappa");
    const Variant& variant = *find_variant(grappa, GetParam().backend, GetParam().name);
    return triptych::check(executor(), make_case(grappa, variant, settings));
  }
};

TEST_P(Filling, RecoversEveryLineAlongEitherAxis) {
  for (const int step : {2, 3, 6}) {
    for (const Axis axis : {Axis::y, Axis::x}) {
      const Extent size{43, 43, step};
      const auto sampled = [&](int every) {
        return kspace_of(size, [&](std::int64_t coil, std::int64_t x, std::int64_t y) {
          const auto [line, point] = axis == Axis::y ? std::pair(y, x) : std::pair(x, y);
          return line % every == 0 || (line > 8 && line < 35) ? staggered(coil, line, point) : 0;
        });
      };
      const Result result = reconstruct({.size = size, .regularization = 1e-8}, sampled(step));
      EXPECT_THAT(result.filled, Pointwise(FloatNear(1e-4), sampled(1))) << step;
    }
  }
}

// Where the readout is a hundred times as bright, the coils are staggered the other way.
TEST_P(Filling, BalancedFitsOutvoteAFewBrightOnes) {
  const Extent size{160, 41, 2};
  const auto sampled = [&](int every) {
    return kspace_of(size, [&](std::int64_t coil, std::int64_t x, std::int64_t y) {
      if (y % every != 0 && (y < 8 || y > 32)) return Number(0);
      return x == 0 ? 100.0 * staggered(1 - coil, y, x) : staggered(coil, y, x);
    });
  };
  const Parts full = sampled(1);
  const auto error_with = [&](Balance balance) {
    const Options options{.size = size, .kernel = {1, 2}, .balance = balance};
    const Parts filled = reconstruct(options, sampled(2)).filled;
    const std::int64_t line = 2 * size.x * 3;
    double squares = 0;
    for (std::int64_t i = line + 2; i < line + 2 * size.x; ++i)
      squares += std::pow(filled[i] - full[i], 2);
    return std::sqrt(squares / (2.0 * size.x));
  };
  EXPECT_GT(error_with(Balance::none), 1);
  EXPECT_LT(error_with(Balance::power), 0.03);
}

// With gaps of one to three lines.
TEST_P(Filling, RecoversUnevenLinesAlongEitherAxis) {
  const std::string uneven = "#.#..#...##..#.#################..#.#...#..#..#..#.#";
  for (const Axis axis : {Axis::y, Axis::x}) {
    const Extent size{std::ssize(uneven), std::ssize(uneven), 4};
    const auto sampled = [&](bool whole) {
      return kspace_of(size, [&](std::int64_t coil, std::int64_t x, std::int64_t y) {
        const auto [line, point] = axis == Axis::y ? std::pair(y, x) : std::pair(x, y);
        return whole || uneven[line] == '#' ? staggered(coil, line, point) : 0;
      });
    };
    const Result result = reconstruct({.size = size, .regularization = 1e-8}, sampled(false));
    EXPECT_THAT(result.filled, Pointwise(FloatNear(1e-4), sampled(true)));
  }
}

TEST_P(Filling, LeavesThePaddingOfAShortReadoutEmpty) {
  const Extent size{30, 31, 2};
  const auto sampled = [&](int every) {
    return kspace_of(size, [&](std::int64_t coil, std::int64_t x, std::int64_t y) {
      const bool is_acquired = y % every == 0 || (y > 7 && y < 22);
      return is_acquired && x > 6 ? staggered(coil, y, x) : 0;
    });
  };
  EXPECT_THAT(reconstruct({.size = size, .regularization = 1e-8}, sampled(2)).filled,
              Pointwise(FloatNear(1e-4), sampled(1)));
}

TEST_P(Filling, CalibratesOnASeparateBlockInAnyUnits) {
  const Extent size{20, 21, 2};
  const Extent block{15, 12, 2};
  const auto sampled = [](const Extent& extent, int every, double unit) {
    return kspace_of(extent, [&](std::int64_t coil, std::int64_t x, std::int64_t y) {
      return y % every == 0 ? unit * staggered(coil, y, x) : 0;
    });
  };
  for (const double unit : {1e-25, 1e25}) {
    const Options options{.size = size, .regularization = 1e-8, .calibration = block};
    const Result result = reconstruct(options, sampled(size, 2, 1), sampled(block, 1, unit));
    EXPECT_THAT(result.filled, Pointwise(FloatNear(1e-4), sampled(size, 1, 1)));
  }
}

TEST_P(Filling, FillsTheSidesOfACalibrationBox) {
  const Extent size{30, 31, 2};
  const auto sampled = [&](int every) {
    return kspace_of(size, [&](std::int64_t coil, std::int64_t x, std::int64_t y) {
      const bool in_box = x > 7 && x < 22 && y > 7 && y < 22;
      return y % every == 0 || in_box ? staggered(coil, y, x) : 0;
    });
  };
  EXPECT_THAT(reconstruct({.size = size, .regularization = 1e-8}, sampled(2)).filled,
              Pointwise(FloatNear(1e-4), sampled(1)));
}

TEST_P(Filling, APlaneWaveIsAPointOfTheImage) {
  for (const Extent size : {Extent{12, 10, 2}, Extent{23, 7, 2}}) {
    const Parts wave = kspace_of(size, [&](std::int64_t coil, std::int64_t x, std::int64_t y) {
      const double turns = 3.0 * static_cast<double>(x) / static_cast<double>(size.x) -
                           2.0 * static_cast<double>(y) / static_cast<double>(size.y);
      return std::polar(coil == 0 ? 3.0 : 4.0, -2 * std::numbers::pi * turns);
    });
    Parts point(size.x * size.y);
    point[(size.y / 2 - 2) * size.x + size.x / 2 + 3] =
        5 * std::sqrt(static_cast<float>(point.size()));
    const Result result = reconstruct({size}, wave);
    EXPECT_EQ(result.filled, wave);
    EXPECT_THAT(result.image, Pointwise(FloatNear(1e-4), point));
  }
}

TEST_P(Filling, UnfoldsThePhantomAtASizeOfNoPowerOfTwo) {
  const Measurement measurement = measure({{"size", "300x192"}, {"acceleration", "2"}});
  ASSERT_EQ(to_string(measurement.status), "ok") << measurement.note;
  EXPECT_LT(measurement.quality.at("image_error"),
            0.28 / 20);  // By NumPy, 0.28 with the gaps left.
  EXPECT_THAT(measurement.warnings, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, Filling, Filling::all(), Filling::name_of);

}  // namespace
}  // namespace triptych::grappa
