// The estimate, on noise of a known deviation.
#include "algorithms/motion/problem/noise.hpp"

#include <cmath>
#include <numbers>

#include "algorithms/random.hpp"
#include "tests/support/support.hpp"

namespace triptych::motion {
namespace {

constexpr Extent kFrameSize{128, 128};
constexpr double kDeviation = 3;

// A value at x, y and a time.
using Film = std::function<double(double, double, double)>;

std::optional<double> noise_in(std::int64_t frames, const Film& film) {
  const auto read = [&](std::int64_t time, std::vector<float>& room) {
    room.clear();
    for (int y = 0; y < kFrameSize.y; ++y) {
      for (int x = 0; x < kFrameSize.x; ++x)
        room.push_back(static_cast<float>(film(x, y, static_cast<double>(time))));
    }
    return std::span<const float>(room);
  };
  return estimate_noise(read, frames, kFrameSize);
}

double white_noise(double x, double y, double time) {
  return kDeviation * random_normal(std::lround(time) + 10, std::lround(1000 * (y + 1) + x));
}

// White noise under [1 2 1] along both axes, whose squares sum to 6².
double blurred_noise(double x, double y, double time) {
  double sum = 0;
  for (const int down : {-1, 0, 1}) {
    for (const int across : {-1, 0, 1}) {
      const int weight = (2 - std::abs(down)) * (2 - std::abs(across));
      sum += weight * white_noise(x + across, y + down, time);
    }
  }
  return sum / 6;
}

double smooth_content(double x, double y) {
  return 40 * std::sin(x / 9 + y / 14) + (x > 70 ? 100 : 0);
}

double fine_texture(double x, double y) {
  return 10 * white_noise(x + 500, y, -5);
}

TEST(Noise, IsFoundInOneFrameAndInMovingOnes) {
  for (const auto noise : {white_noise, blurred_noise}) {
    for (const double speed : {0.0, 0.4, 2.7, 20.0}) {
      const Film film = [&](double x, double y, double time) {
        return smooth_content(x - speed * time, y + speed * time / 2) + noise(x, y, time);
      };
      for (const int frames : {1, 2, 5})
        EXPECT_NEAR(noise_in(frames, film).value_or(0), kDeviation, 0.3) << speed << ", " << frames;
    }
  }
}

TEST(Noise, IsToldFromFineTextureThatMovesAndFlickers) {
  const Film film = [](double x, double y, double time) {
    return fine_texture(x + 3 * time, y) + 20 * time + blurred_noise(x, y, time);
  };
  EXPECT_NEAR(noise_in(5, film).value_or(0), kDeviation, 0.15);
}

TEST(Noise, IsFoundWhereFramesRepeatOrLag) {
  const Film repeated = [](double x, double y, double /*time*/) { return blurred_noise(x, y, 0); };
  EXPECT_NEAR(noise_in(5, repeated).value_or(0), kDeviation, 0.3);
  const Film lagging = [](double x, double y, double time) {
    return (white_noise(x, y, time) + white_noise(x, y, time - 1)) / std::numbers::sqrt2;
  };
  EXPECT_NEAR(noise_in(8, lagging).value_or(0), kDeviation, 0.15);
}

TEST(Noise, IsFoundUnderLagOnFineTexture) {
  const Film film = [](double x, double y, double time) {
    return fine_texture(x, y) +
           (white_noise(x, y, time) + white_noise(x, y, time - 1)) / std::numbers::sqrt2;
  };
  EXPECT_NEAR(noise_in(8, film).value_or(0), kDeviation, 0.15);
}

TEST(Noise, IsNotThatOfDroppedDarkOrGarbledFrames) {
  using Times = std::function<bool(int)>;
  const Times middle = [](int time) { return time == 6; };
  const Times neighbours = [](int time) { return time == 5 || time == 7; };
  const Times most = [](int time) { return time > 1 && time < 10; };
  const std::vector<std::pair<Times, double>> faults{{middle, 0},   {neighbours, 0}, {most, 0},
                                                     {middle, 0.1}, {most, 0.1},     {middle, 20}};
  for (const auto& fault : faults) {
    const Film film = [&](double x, double y, double time) {
      if (fault.first(static_cast<int>(time))) return fault.second * white_noise(x, y, time);
      return smooth_content(x, y) + fine_texture(x, y) + white_noise(x, y, time);
    };
    EXPECT_NEAR(noise_in(12, film).value_or(0), kDeviation, 0.15) << &fault - faults.data();
  }
}

TEST(Noise, IsNotThatOfTheDarkPartsAlone) {
  const Film film = [](double x, double y, double time) {
    return (x < 48 ? 0.3 : 1) * white_noise(x, y, time);
  };
  const double overall = kDeviation * std::sqrt((48 * 0.09 + 80) / 128);
  EXPECT_NEAR(noise_in(3, film).value_or(0), overall, 0.15);
}

TEST(Noise, IsFoundOnARampWhoseOtherHalfIsMasked) {
  const Film masked = [](double x, double y, double time) {
    return y < 64 ? 0 : x + white_noise(x, y, time);
  };
  for (const int frames : {1, 3})
    EXPECT_NEAR(noise_in(frames, masked).value_or(0), kDeviation, 0.15);
  EXPECT_EQ(noise_in(1, [](double x, double y, double /*time*/) { return x == y ? 1 : 0; }), 0);
}

// Rounding adds a variance of 1/12.
TEST(Noise, IsResolvedWithinAGreyLevel) {
  for (const double deviation : {0.5, 0.7, 1.0}) {
    const Film rounded = [&](double x, double y, double time) {
      return std::round(deviation / kDeviation * white_noise(x, y, time));
    };
    for (const int frames : {1, 3}) {
      EXPECT_NEAR(noise_in(frames, rounded).value_or(0),
                  std::sqrt(deviation * deviation + 1.0 / 12), 0.03);
    }
  }
}

TEST(Noise, IsNotGuessedFromOneFrameWhoseDetailKeepsGrowing) {
  const Film waves = [](double x, double y, double /*time*/) {
    return std::sin(x / 5) * std::sin(y / 6);
  };
  EXPECT_EQ(noise_in(1, waves), std::nullopt);
}

}  // namespace
}  // namespace triptych::motion
