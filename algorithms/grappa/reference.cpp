#include "algorithms/grappa/reference.hpp"

#include <numbers>

#include <Eigen/LU>

namespace triptych::grappa {
namespace {

using Number = std::complex<double>;

// The inverse DFT's factors for one pixel, where both count from the middle.
std::vector<Number> waves_at(std::int64_t pixel, std::int64_t side) {
  const std::int64_t middle = side / 2;
  std::vector<Number> waves(side);
  for (std::int64_t k = 0; k < side; ++k) {
    const double turns =
        static_cast<double>((k - middle) * (pixel - middle)) / static_cast<double>(side);
    waves[k] = std::polar(1 / std::sqrt(side), 2 * std::numbers::pi * turns);
  }
  return waves;
}

}  // namespace

Number Kspace::operator()(std::int64_t coil, std::int64_t line, std::int64_t point) const {
  if (line < 0 || line >= lines() || point < 0 || point >= points()) return 0;
  return {parts[2 * index(coil, line, point)], parts[2 * index(coil, line, point) + 1]};
}

Reference::Reference(const Options& options, const Sampling& sampling, const Kspace& calibration)
    : kernel_(options.kernel), acceleration_(sampling.acceleration), offset_(sampling.offset) {
  const auto& [lines, points] = sampling.block;
  const std::int64_t coils = options.size.z;
  const std::int64_t n = options.sources();
  const std::int64_t m = coils * (acceleration_ - 1);
  const std::int64_t reach = kernel_.y / 2 * acceleration_;
  Eigen::MatrixXcd products = Eigen::MatrixXcd::Zero(n, n + m);
  Eigen::MatrixXcd fits(points.count() - kernel_.x + 1, n + m);
  for (std::int64_t line = lines.first + reach - acceleration_; line + reach < lines.end; ++line) {
    for (std::int64_t fit = 0; fit < fits.rows(); ++fit) {
      const std::int64_t point = points.first + kernel_.x / 2 + fit;
      const std::vector<Number> sources = sources_at(calibration, line, point);
      for (std::int64_t i = 0; i < n; ++i) fits(fit, i) = sources[i];
      for (std::int64_t i = 0; i < m; ++i)
        fits(fit, n + i) = calibration(i % coils, line + 1 + i / coils, point);
    }
    products.noalias() += fits.leftCols(n).adjoint() * fits;
  }
  Eigen::MatrixXcd matrix = products.leftCols(n);
  matrix.diagonal().array() +=
      options.regularization * matrix.trace().real() / static_cast<double>(n);
  const Eigen::MatrixXcd weights = matrix.partialPivLu().solve(products.rightCols(m));
  weights_.assign(weights.data(), weights.data() + weights.size());
}

Estimate Reference::estimate(const Kspace& kspace, std::int64_t coil, std::int64_t line,
                             std::int64_t point) const {
  const std::int64_t past_lattice = (line - offset_ + acceleration_) % acceleration_;
  const std::vector<Number> sources = sources_at(kspace, line - past_lattice, point);
  const Number* weights = &weights_[((past_lattice - 1) * kspace.size.z + coil) * sources.size()];
  Number value = 0;
  double weight_squares = 0;
  double source_squares = 0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    value += weights[i] * sources[i];
    weight_squares += std::norm(weights[i]);
    source_squares += std::norm(sources[i]);
  }
  return {value, std::sqrt(weight_squares * source_squares)};
}

// For the gap after `line`.
std::vector<Number> Reference::sources_at(const Kspace& kspace, std::int64_t line,
                                          std::int64_t point) const {
  std::vector<Number> sources;
  for (std::int64_t coil = 0; coil < kspace.size.z; ++coil) {
    for (std::int64_t step = 1 - kernel_.y / 2; step <= kernel_.y / 2; ++step) {
      for (std::int64_t aside = -(kernel_.x / 2); aside <= kernel_.x / 2; ++aside)
        sources.push_back(kspace(coil, line + step * acceleration_, point + aside));
    }
  }
  return sources;
}

std::vector<double> reference_image_row(std::span<const float> kspace, const Extent& size,
                                        std::int64_t row) {
  const Kspace samples{kspace, size, Axis::y};
  const std::vector<Number> down = waves_at(row, size.y);
  Eigen::MatrixXcd spectra = Eigen::MatrixXcd::Zero(size.x, size.z);
#pragma omp parallel for
  for (std::int64_t coil = 0; coil < size.z; ++coil) {
    for (std::int64_t ky = 0; ky < size.y; ++ky) {
      for (std::int64_t kx = 0; kx < size.x; ++kx)
        spectra(kx, coil) += down[ky] * samples(coil, ky, kx);
    }
  }
  std::vector<double> pixels(size.x);
#pragma omp parallel for
  for (std::int64_t x = 0; x < size.x; ++x) {
    const std::vector<Number> across = waves_at(x, size.x);
    pixels[x] = (Eigen::Map<const Eigen::RowVectorXcd>(across.data(), size.x) * spectra).norm();
  }
  return pixels;
}

}  // namespace triptych::grappa
