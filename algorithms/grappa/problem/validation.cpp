#include "algorithms/grappa/problem/validation.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Eigenvalues>

#include "algorithms/element_check.hpp"
#include "algorithms/grappa/cpu/products.hpp"
#include "algorithms/grappa/problem/sites.hpp"

namespace triptych::grappa {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXcd;

constexpr int kTwins = 384;

// A sample of the missing places, and their twins. Weighed so, a sum of squares over either stands
// for that over all the missing places.
struct Twins {
  std::vector<Place> missing;
  std::vector<Place> fits;
  ArrayXd missing_weights{kTwins};
  ArrayXd fit_weights{kTwins};
  ArrayXd shortfalls{kTwins};  // the share of its twin's power that a place lacks
};

// Places are drawn in proportion to their amplitude: the few strong ones hold the signal, and the
// many weak ones the noise. A separate block may be in other units, so peaks are matched first.
Twins find_twins(const ScanSlice& slice, const std::vector<Site>& missing,
                 const std::vector<Site>& fits) {
  const double units = static_cast<double>(largest_magnitude(slice.calibration.parts)) /
                       largest_magnitude(slice.kspace.parts);
  std::vector<double> summed_amplitudes;
  double total = 0;
  for (const Site& site : missing) summed_amplitudes.push_back(total += std::sqrt(site.power));

  Twins twins;
  for (int i = 0; i < kTwins; ++i) {
    const auto drawn = std::ranges::lower_bound(summed_amplitudes, total * (i + 0.5) / kTwins);
    const Site& site = missing[drawn - summed_amplitudes.begin()];
    const Site& twin = *std::ranges::lower_bound(fits.begin(), fits.end() - 1,
                                                 site.power * units * units, {}, &Site::power);
    twins.missing.push_back(site.place);
    twins.fits.push_back(twin.place);
    twins.missing_weights[i] = 1 / std::sqrt(site.power);
    twins.fit_weights[i] = std::sqrt(site.power) / twin.power;
    twins.shortfalls[i] = std::max(1 - site.power * units * units / twin.power, 0.0);
  }
  return twins;
}

// [place][column], of the equations' columns within `columns`.
MatrixXcd samples_at(const Kspace& kspace, const Plan& plan, const std::vector<Place>& places,
                     Range columns) {
  MatrixXcd samples(places.size(), columns.count());
  for (int column = 0; column < columns.count(); ++column) {
    const Tap tap = plan.column(columns.first + column);
    for (int row = 0; row < std::ssize(places); ++row) {
      const auto [line, point] = places[row];
      samples(row, column) = kspace(tap.coil, line + tap.line, point + tap.point);
    }
  }
  return samples;
}

// The normal equations along the eigenvectors of SᴴS, where any regularization is a division.
struct Eigensystem {
  MatrixXcd vectors;
  ArrayXd values;  // rising
  MatrixXcd right_sides;
};

Eigensystem decompose(const Options& options, const ScanSlice& slice, Plan plan) {
  if (options.calibration) plan.block.start -= static_cast<int>(options.size.count());
  const std::span<const float> parts = slice.calibration.parts;
  std::vector<Phasor> samples(parts.size() / 2);
  std::ranges::copy(parts, reinterpret_cast<float*>(samples.data()));
  MatrixXcd system(plan.sources(), plan.columns());
  std::vector<double> fit_factors(plan.fits());
  correlate_on_host({.plan = plan,
                     .samples = samples.data(),
                     .system = reinterpret_cast<WidePhasor*>(system.data()),
                     .fit_factors = fit_factors.data()});
  const Eigen::SelfAdjointEigenSolver<MatrixXcd> solver(system.leftCols(plan.sources()));
  return {solver.eigenvectors(), solver.eigenvalues().array().max(0),
          solver.eigenvectors().adjoint() * system.rightCols(plan.targets())};
}

// The power that the weakest quarter of the eigenvectors take up, which is that of the noise.
double noise_power(const MatrixXcd& along_vectors, const ArrayXd& weights) {
  const Eigen::Index weakest = std::max<Eigen::Index>(along_vectors.cols() / 4, 1);
  return (along_vectors.leftCols(weakest).array().abs2().rowwise().mean() * weights).sum();
}

// The power of each source at each fit, weighted as in the equations.
Eigen::MatrixXd balanced_powers(Balance balance, const MatrixXcd& sources,
                                const MatrixXcd& targets) {
  Eigen::MatrixXd powers = sources.cwiseAbs2();
  for (Eigen::Index fit = 0; fit < powers.rows(); ++fit)
    powers.row(fit) *= fit_factor(balance, powers.row(fit).sum() + targets.row(fit).squaredNorm());
  return powers;
}

}  // namespace

std::vector<double> predict_errors(const Options& options, const ScanSlice& slice,
                                   const Pattern& pattern,
                                   std::span<const double> regularizations) {
  std::vector<double> errors(regularizations.size(), 1);
  const std::vector<Site> missing =
      sorted_sites(slice.kspace, pattern.stencil, pattern.gaps, pattern.points);
  const std::vector<Site> fits =
      fit_sites(slice.calibration, slice.sampling.block, pattern.stencil);
  if (missing.empty() || fits.empty()) return errors;
  const Twins twins = find_twins(slice, missing, fits);

  const Plan plan = make_plans(options, slice.sampling, pattern).front();
  const Eigensystem system = decompose(options, slice, plan);
  const Range source_columns{0, plan.sources()};
  const MatrixXcd sources =
      samples_at(slice.calibration, plan, twins.fits, source_columns) * system.vectors;
  const MatrixXcd targets =
      samples_at(slice.calibration, plan, twins.fits, {plan.sources(), plan.columns()});
  const Eigen::MatrixXd source_powers = balanced_powers(options.balance, sources, targets);
  const double unfilled = (targets.rowwise().squaredNorm().array() * twins.fit_weights).sum();
  if (unfilled == 0) return errors;

  // A small block has no fits as weak as most places. Scaling a stronger one down shrinks its
  // noise.
  const MatrixXcd missing_sources =
      samples_at(slice.kspace, plan, twins.missing, source_columns) * system.vectors;
  double extra_noise = noise_power(missing_sources, twins.missing_weights * twins.shortfalls);
  if (options.calibration) {  // A separate block may be cleaner than the scan.
    extra_noise = std::max(extra_noise, noise_power(missing_sources, twins.missing_weights) -
                                            noise_power(sources, twins.fit_weights));
  }

  const Eigen::MatrixXcf narrow_sources = sources.cast<std::complex<float>>();
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const Eigen::VectorXd inverses =
        1 / (system.values + regularizations[i] * system.values.mean());
    const MatrixXcd weights = inverses.asDiagonal() * system.right_sides;
    const Eigen::MatrixXcf predicted = narrow_sources * weights.cast<std::complex<float>>();
    const ArrayXd residuals =
        (targets - predicted.cast<std::complex<double>>()).rowwise().squaredNorm();
    // Leaving a fit out would divide its residual by 1 − its leverage.
    const ArrayXd leverages = source_powers * inverses;
    const double left_out = (twins.fit_weights * residuals / (1 - leverages).square()).sum();
    errors[i] = (left_out + extra_noise * weights.squaredNorm()) / unfilled;
  }
  return errors;
}

}  // namespace triptych::grappa
