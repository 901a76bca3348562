#include "algorithms/grappa/problem/consistency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "algorithms/grappa/problem/sites.hpp"
#include "backends/error.hpp"

namespace triptych::grappa {
namespace {

// A patch has three points on two lines, as [coil][line][point].
constexpr int kPatchPoints = 3;
constexpr int kPatchTaps = 2 * kPatchPoints;

// As shares of a coil's power. Another contrast leaves up to about 0.1 unpredicted.
constexpr double kNegligibleMisfit = 0.005;
constexpr double kMaxMisfit = 0.35;
// A rearranged calibration must divide the misfit by this.
constexpr double kClearlyBetter = 4;

// The covariance of a patch's samples, scaled to a mean power of 1.
using Covariance = Eigen::MatrixXcd;
using Order = std::vector<int>;

// The distance from the strongest line to the nearest other one.
int central_distance(const ScanSlice& slice) {
  const std::vector<double> powers = slice.kspace.line_powers();
  const std::vector<int>& lines = slice.sampling.whole_lines;
  const int centre = std::ranges::max(lines, {}, [&](int line) { return powers[line]; });
  int distance = kMaxSide;
  for (const int line : lines) {
    if (line != centre) distance = std::min(distance, std::abs(line - centre));
  }
  return distance;
}

std::vector<Site> acquired_sites(const ScanSlice& slice, const Stencil& patch) {
  const std::vector<int>& lines = slice.sampling.whole_lines;
  std::vector<int> paired;
  for (const int line : lines) {
    if (std::ranges::binary_search(lines, line + patch.source_lines.back())) paired.push_back(line);
  }
  const Range readout = slice.sampling.readout;
  return sorted_sites(slice.kspace, patch, paired, {readout.first + 1, readout.end - 1});
}

// Sums over the strongest sites. Each counts by its amplitude, or the centre alone would decide.
Covariance covariance_at(const Kspace& kspace, const Stencil& patch, std::span<const Site> sites) {
  const auto taps = static_cast<int>(kspace.size.z) * kPatchTaps;
  sites = sites.last(std::min<std::size_t>(sites.size(), std::max(256, 2 * taps)));
  Eigen::MatrixXcd samples(sites.size(), taps);
  for (int row = 0; row < samples.rows(); ++row) {
    const auto& [place, power] = sites[row];
    for (int tap = 0; tap < taps; ++tap) {
      const int line = place.line + patch.source_lines[tap / kPatchPoints % 2];
      const int point = place.point + patch.source_points.first + tap % kPatchPoints;
      samples(row, tap) = kspace(tap / kPatchTaps, line, point);
    }
    samples.row(row) /= std::sqrt(std::sqrt(power));
  }
  const Covariance sums = samples.adjoint() * samples;
  return sums * (taps / sums.trace().real());
}

// Predicts each sample of the scan's patches from the others.
class PatchPredictor {
 public:
  explicit PatchPredictor(Covariance scan)
      : scan_(std::move(scan)), ridge_(ridge_for(scan_)), own_(residuals(scan_)) {}

  // The share of each coil's power that only the scan's own weights predict.
  [[nodiscard]] Eigen::ArrayXd misfits(const Covariance& calibration) const {
    return residuals(calibration) - own_;
  }
  // The share that not even the scan's own weights predict.
  [[nodiscard]] double noise() const { return own_.mean(); }

 private:
  // Above the scan's noise, which the weights of a cleaner calibration would amplify.
  static double ridge_for(const Covariance& scan) {
    const Eigen::SelfAdjointEigenSolver<Covariance> solver(scan, Eigen::EigenvaluesOnly);
    return std::max(1e-3, 3 * solver.eigenvalues()[scan.rows() / 4]);
  }

  static Eigen::ArrayXd coil_sums(const Eigen::VectorXd& taps) {
    return taps.reshaped(kPatchTaps, taps.size() / kPatchTaps).colwise().sum().transpose();
  }

  // A column of the inverse covariance, over its diagonal entry, takes a patch to a residual.
  [[nodiscard]] Eigen::ArrayXd residuals(const Covariance& fitted) const {
    const Covariance identity = Covariance::Identity(fitted.rows(), fitted.cols());
    const Eigen::MatrixXcd inverse = Covariance(fitted + ridge_ * identity).llt().solve(identity);
    const Eigen::MatrixXcd filters = inverse * inverse.diagonal().cwiseInverse().asDiagonal();
    const Eigen::MatrixXcd filtered = scan_ * filters;
    const Eigen::VectorXd powers = (filters.adjoint() * filtered).diagonal().real();
    return coil_sums(powers) / (coil_sums(scan_.diagonal().real()) + ridge_);
  }

  Covariance scan_;
  double ridge_;
  Eigen::ArrayXd own_;
};

Covariance rearranged(const Covariance& covariance, const Order& coils, const Order& taps) {
  Order columns;
  for (const int coil : coils) {
    for (const int tap : taps) columns.push_back(coil * kPatchTaps + tap);
  }
  return covariance(columns, columns);
}

Order rising_order(Eigen::Index count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

// The order of the calibration's coils in which they covary most as the scan's do: the best
// rotation, forwards or backwards, improved by exchanges.
Order likeliest_coil_order(const Covariance& scan, const Covariance& calibration) {
  const auto middles = Eigen::seq(1, scan.rows() - 1, kPatchTaps);
  const Eigen::MatrixXcd wanted = scan(middles, middles);
  const Eigen::MatrixXcd given = calibration(middles, middles);
  Order best = rising_order(wanted.rows());
  double least = (given - wanted).squaredNorm();
  const auto consider = [&](const Order& order) {
    const double distance = (given(order, order) - wanted).squaredNorm();
    if (distance >= least) return;
    least = distance;
    best = order;
  };
  Order order = best;
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    std::ranges::rotate(order, order.begin() + 1);
    consider(order);
    consider({order.rbegin(), order.rend()});
  }
  for (std::size_t first = 0; first < order.size(); ++first) {
    for (std::size_t second = 0; second < order.size(); ++second) {
      order = best;
      std::swap(order[first], order[second]);
      consider(order);
    }
  }
  return best;
}

Order with_worst_two_exchanged(const Eigen::ArrayXd& misfits) {
  Order worst = rising_order(misfits.size());
  std::ranges::sort(worst, std::greater{}, [&](int coil) { return misfits[coil]; });
  Order order = rising_order(misfits.size());
  std::swap(order[worst[0]], order[worst[1]]);
  return order;
}

struct Rearrangement {
  std::string change;
  Covariance covariance;
};

std::vector<Rearrangement> rearrangements(const ScanSlice& slice, const Stencil& patch,
                                          const Covariance& given) {
  const bool along_y = slice.sampling.axis == Axis::y;
  const Order coils = rising_order(slice.kspace.size.z);
  std::vector<Rearrangement> all{
      {along_y ? "kx reversed" : "ky reversed", rearranged(given, coils, {2, 1, 0, 5, 4, 3})},
      {along_y ? "ky reversed" : "kx reversed", rearranged(given, coils, {3, 4, 5, 0, 1, 2})},
      {"kx and ky reversed", rearranged(given, coils, {5, 4, 3, 2, 1, 0})},
      {"its values conjugated", given.conjugate()}};
  Kspace transposed = slice.calibration;
  transposed.axis = along_y ? Axis::x : Axis::y;
  const auto& [lines, points] = slice.sampling.block;
  const std::vector<Site> sites = fit_sites(transposed, {points, lines}, patch);
  if (!sites.empty()) all.push_back({"kx and ky swapped", covariance_at(transposed, patch, sites)});
  return all;
}

void refuse_if_one_fits(const std::vector<Rearrangement>& all, const PatchPredictor& predictor,
                        double misfit) {
  std::string change;
  double least = misfit / kClearlyBetter;
  for (const Rearrangement& one : all) {
    const double own = predictor.misfits(one.covariance).maxCoeff();
    if (own >= least) continue;
    least = own;
    change = one.change;
  }
  if (change.empty()) return;
  throw bad_input(
      fmt::format("the calibration fits the scan far better with {}; store the two alike", change));
}

}  // namespace

void require_consistent_calibration(const ScanSlice& slice) {
  const Stencil patch{{0, central_distance(slice)}, {-1, 2}};
  const std::vector<Site> acquired = acquired_sites(slice, patch);
  const std::vector<Site> fits = fit_sites(slice.calibration, slice.sampling.block, patch);
  // Fewer patches than that cannot tell the scan's noise from its signal.
  if (std::ssize(acquired) < 2 * kPatchTaps * slice.kspace.size.z || fits.empty()) return;

  const Covariance scan = covariance_at(slice.kspace, patch, acquired);
  const Covariance given = covariance_at(slice.calibration, patch, fits);
  const PatchPredictor predictor(scan);
  const Eigen::ArrayXd misfits = predictor.misfits(given);
  const double misfit = misfits.maxCoeff();
  if (misfit < kNegligibleMisfit) return;

  std::vector<Rearrangement> all = rearrangements(slice, patch, given);
  for (const Order& coils :
       {likeliest_coil_order(scan, given), with_worst_two_exchanged(misfits)}) {
    all.push_back(
        {"its coils in another order", rearranged(given, coils, rising_order(kPatchTaps))});
  }
  refuse_if_one_fits(all, predictor, misfit);
  if (misfit < std::max(kMaxMisfit, predictor.noise())) return;
  throw bad_input(
      "the calibration does not predict the scan's acquired samples: its coils differ in order, "
      "gain or phase, or it is of another slice or scan; give this scan's own");
}

}  // namespace triptych::grappa
