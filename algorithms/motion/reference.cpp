#include "algorithms/motion/reference.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/element_check.hpp"

namespace triptych::motion {
namespace {

using Image = Reference::Image;

constexpr std::array<double, 5> kKernel{1, 4, 6, 4, 1};

template <class Function>
Image make_image(const Extent& size, const Function& value) {
  Image image{size, std::vector<double>(size.count())};
#pragma omp parallel for
  for (std::int64_t i = 0; i < std::ssize(image.values); ++i)
    image.values[i] = value(i % size.x, i / size.x);
  return image;
}

// Sums `term(across, down)` over a square.
template <class Term>
double sum_within(int reach, const Term& term) {
  double sum = 0;
  for (int down = -reach; down <= reach; ++down) {
    for (int across = -reach; across <= reach; ++across) sum += term(across, down);
  }
  return sum;
}

template <class Function>
double filtered(const Function& image, std::int64_t x, std::int64_t y) {
  return sum_within(2, [&](int across, int down) {
    return kKernel.at(across + 2) * kKernel.at(down + 2) * image(x + across, y + down);
  });
}

double divided(double sum, double divisor, const Options& options) {
  return options.is_integer() ? std::floor(sum / divisor + 0.5) : sum / divisor;
}

// The temporal filter. With e = band − state, and m the RMS of e / noise over 3 × 3 pixels, the
// state grows by (0.2 + 0.8 · clamp(m − 1, 0, 1)) · e.
Image follow(const Image& band, const Image& state, double noise) {
  return make_image(band.size, [&](std::int64_t x, std::int64_t y) {
    const auto change = [&](int across, int down) {
      return band(x + across, y + down) - state(x + across, y + down);
    };
    const double squares =
        sum_within(1, [&](int across, int down) { return std::pow(change(across, down), 2); });
    const double motion = std::sqrt(squares / 9) / noise;
    return state(x, y) + (0.2 + 0.8 * std::clamp(motion - 1, 0.0, 1.0)) * change(0, 0);
  });
}

Image sobel(const Image& image, bool along_x) {
  return make_image(image.size, [&](std::int64_t x, std::int64_t y) {
    return sum_within(1, [&](int across, int down) {
      const int weight = along_x ? across * (2 - std::abs(down)) : down * (2 - std::abs(across));
      return weight * image(x + across, y + down) / 8;
    });
  });
}

Image sum_of(const Image& a, double factor, const Image& b) {
  return make_image(a.size,
                    [&](std::int64_t x, std::int64_t y) { return a(x, y) + factor * b(x, y); });
}

// The smoothing's weights at one pixel: exp(−|o|² / 4.5 − 2 · oᵀ J o / noise²) at the offset o. J
// is the structure tensor of the Sobel gradients, averaged by kKernel.
class Weights {
 public:
  Weights(const Image& slope_x, const Image& slope_y, std::int64_t x, std::int64_t y, double noise)
      : noise_(noise) {
    const auto entry = [&](const Image& a, const Image& b) {
      return filtered([&](std::int64_t i, std::int64_t j) { return a(i, j) * b(i, j); }, x, y) /
             256;
    };
    xx_ = entry(slope_x, slope_x);
    xy_ = entry(slope_x, slope_y);
    yy_ = entry(slope_y, slope_y);
  }

  // The weight at offset (i, j), as it would be if every gradient were `steeper` along both axes.
  double operator()(int i, int j, double steeper = 0) const {
    const double square = std::max(0.0, xx_ * i * i + 2 * xy_ * i * j + yy_ * j * j);
    const double rise = std::max(0.0, std::sqrt(square) + steeper * (std::abs(i) + std::abs(j)));
    return std::exp(-(i * i + j * j) / (2 * 1.5 * 1.5) - std::pow(rise / (0.5 * noise_), 2) / 2);
  }

 private:
  double noise_;
  double xx_;
  double xy_;
  double yy_;
};

// Adds the smoothed state to the frame, and adds to the uncertainty how far the existing
// uncertainty and `rounding` can move the smoothed value.
void add_smoothed(const Image& state, double noise, double rounding, Reference::Result& result) {
  const Image guide = sum_of(result.frame, 1, state);
  const Image slope_x = sobel(guide, true);
  const Image slope_y = sobel(guide, false);
#pragma omp parallel for
  for (std::int64_t pixel = 0; pixel < std::ssize(state.values); ++pixel) {
    const std::int64_t x = pixel % state.size.x;
    const std::int64_t y = pixel / state.size.x;
    const Weights weight(slope_x, slope_y, x, y, noise);
    const double all = sum_within(2, weight);
    const double mean =
        sum_within(2, [&](int i, int j) { return weight(i, j) * state(x + i, y + j); }) / all;
    result.frame.values[pixel] += mean;

    const double uncertainty = result.uncertainty.values[pixel] + rounding;
    result.uncertainty.values[pixel] += sum_within(2, [&](int i, int j) {
      return (weight(i, j, -uncertainty) - weight(i, j, uncertainty)) *
             std::abs(state(x + i, y + j) - mean) / all;
    });
  }
}

void round_off(Reference::Result& result, double rounding) {
  for (std::size_t i = 0; i < result.frame.values.size(); ++i) {
    double& value = result.frame.values[i];
    double& uncertainty = result.uncertainty.values[i];
    const double margin = uncertainty + 4 * rounding;
    uncertainty = std::rint(value + margin) - std::rint(value - margin);
    value = std::rint(value);
  }
}

// Expanding reaches 2 fine pixels, and smoothing 3 more.
Image spread_uncertainty(const Image& coarse, const Extent& size) {
  return make_image(size, [&](std::int64_t x, std::int64_t y) {
    double most = 0;
    for (int i = 0; i < 49; ++i)
      most = std::max(most, coarse(x / 2 + i % 7 - 3, y / 2 + i / 7 - 3));
    return most;
  });
}

}  // namespace

double Image::operator()(std::int64_t x, std::int64_t y) const {
  const auto mirror = [](std::int64_t at, std::int64_t side) {
    while (side > 1 && (at < 0 || at >= side)) at = at < 0 ? -at : 2 * side - 2 - at;
    return side > 1 ? at : 0;
  };
  return values[mirror(y, size.y) * size.x + mirror(x, size.x)];
}

Reference::Result Reference::push(std::span<const float> frame) {
  Image level{options_.size, {frame.begin(), frame.end()}};
  const bool follows = !states_.empty() && options_.noise > 0;
  states_.resize(kBands);
  for (int i = 0; i < kBands; ++i) {
    Image coarser = reduce(level);
    const Image band = sum_of(level, -1, expand(coarser, level.size));
    states_[i] = follows ? follow(band, states_[i], options_.noise * kNoiseShares.at(i)) : band;
    level = std::move(coarser);
  }
  return rebuild(level, 0x1p-23 * largest_magnitude(frame));
}

Image Reference::reduce(const Image& fine) const {
  const Extent size{ceil_div(fine.size.x, 2), ceil_div(fine.size.y, 2)};
  return make_image(size, [&](std::int64_t x, std::int64_t y) {
    return divided(filtered(fine, 2 * x, 2 * y), 256, options_);
  });
}

Image Reference::expand(const Image& coarse, const Extent& size) const {
  const Image sparse =
      make_image({2 * coarse.size.x, 2 * coarse.size.y}, [&](std::int64_t x, std::int64_t y) {
        return x % 2 == 0 && y % 2 == 0 ? coarse(x / 2, y / 2) : 0;
      });
  return make_image(size, [&](std::int64_t x, std::int64_t y) {
    return divided(filtered(sparse, x, y), 64, options_);
  });
}

Reference::Result Reference::rebuild(Image coarsest, double rounding) const {
  const Image no_uncertainty{coarsest.size, std::vector<double>(coarsest.values.size())};
  Result result{std::move(coarsest), no_uncertainty};
  for (int i = kBands - 1; i >= 0; --i) {
    const Image& state = states_[i];
    result = {expand(result.frame, state.size), spread_uncertainty(result.uncertainty, state.size)};
    if (options_.noise == 0) {
      result.frame = sum_of(result.frame, 1, state);
      continue;
    }
    add_smoothed(state, options_.noise * kNoiseShares.at(i), rounding, result);
    if (options_.is_integer() && i > 0) round_off(result, rounding);
  }
  return result;
}

}  // namespace triptych::motion
