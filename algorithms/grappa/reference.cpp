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

Reference::Reference(Stencil stencil, const Options& options, const Kspace& calibration,
                     const Block& block)
    : stencil_(std::move(stencil)) {
  const auto& [lines, points] = block;
  const Range spanned = stencil_.spanned_lines();
  const std::int64_t coils = calibration.size.z;
  const std::int64_t n = coils * std::ssize(stencil_.source_lines) * stencil_.source_points.count();
  const std::int64_t m = coils * stencil_.target_lines;
  Eigen::MatrixXcd products = Eigen::MatrixXcd::Zero(n, n + m);
  Eigen::MatrixXcd fits(points.count() - stencil_.source_points.count() + 1, n + m);
  for (std::int64_t gap = lines.first - spanned.first; gap + spanned.end <= lines.end; ++gap) {
    for (std::int64_t fit = 0; fit < fits.rows(); ++fit) {
      const std::int64_t point = points.first - stencil_.source_points.first + fit;
      const std::vector<Number> sources = sources_at(calibration, gap, point);
      for (std::int64_t i = 0; i < n; ++i) fits(fit, i) = sources[i];
      for (std::int64_t i = 0; i < m; ++i)
        fits(fit, n + i) = calibration(i % coils, gap + i / coils, point);
      if (options.balance == Balance::none) continue;
      const double length = fits.row(fit).norm();
      if (length > 0)
        fits.row(fit) /= options.balance == Balance::power ? length : std::sqrt(length);
    }
    products.noalias() += fits.leftCols(n).adjoint() * fits;
  }
  Eigen::MatrixXcd matrix = products.leftCols(n);
  matrix.diagonal().array() +=
      options.regularization * matrix.trace().real() / static_cast<double>(n);
  const Eigen::MatrixXcd weights = matrix.partialPivLu().solve(products.rightCols(m));
  weights_.assign(weights.data(), weights.data() + weights.size());
}

Estimate Reference::estimate(const Kspace& kspace, std::int64_t gap, std::int64_t coil,
                             std::int64_t line, std::int64_t point) const {
  const std::vector<Number> sources = sources_at(kspace, gap, point);
  const Number* weights = &weights_[((line - gap) * kspace.size.z + coil) * sources.size()];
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

std::vector<Number> Reference::sources_at(const Kspace& kspace, std::int64_t gap,
                                          std::int64_t point) const {
  std::vector<Number> sources;
  for (std::int64_t coil = 0; coil < kspace.size.z; ++coil) {
    for (const int line : stencil_.source_lines) {
      for (int aside = stencil_.source_points.first; aside < stencil_.source_points.end; ++aside)
        sources.push_back(kspace(coil, gap + line, point + aside));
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
