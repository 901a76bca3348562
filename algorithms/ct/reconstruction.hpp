// What the problems of reconstructing a volume from a scan have in common.
#pragma once

#include <string>
#include <vector>

#include "algorithms/ct/phantom.hpp"
#include "algorithms/ct/scan/scan_values.hpp"
#include "algorithms/ct/scan_settings.hpp"
#include "algorithms/element_check.hpp"
#include "algorithms/engine.hpp"

namespace triptych::ct {

// `own`, then the scan's files, the geometry and the seed.
std::vector<Parameter> reconstruction_parameters(std::vector<Parameter> own, int default_views);
std::vector<InputSpec> reconstruction_inputs();

// The geometry, completed from the scan's file. Its settings include the other `parameters` too.
Geometry resolve_reconstruction(const std::vector<Parameter>& parameters, const Settings& given,
                                const Inputs& files);

// Small and awkward geometries.
std::vector<Settings> reconstruction_examples();

// Throws `bad_input` unless `values` is the whole of such a scan.
void require_scan(const ScanValues& values, const Extent& detector, std::int64_t views);
// Throws `bad_input` unless `values` is whole slices of the volume, from `first_slice` on.
void require_slices(ArrayView<const float> values, const Extent& volume, std::int64_t first_slice);

// A check of the volume. Its error is relative to the largest reference value, or, if greater, to
// the density that would give the scan's largest line integral across the volume or the detector.
std::unique_ptr<Check> make_volume_check(const Geometry& geometry, const ScanValues& scan,
                                         const ElementCheck::BatchReference& reference);

// The number of updates if every view updates every voxel once.
inline double count_updates(const Geometry& geometry) {
  return static_cast<double>(geometry.grid.size.count()) *
         static_cast<double>(geometry.scan.views.size());
}

template <class Engine>
class ReconstructionProblem : public EngineProblem<Engine> {
 public:
  explicit ReconstructionProblem(Geometry geometry)
      : EngineProblem<Engine>(geometry.settings), geometry_(std::move(geometry)) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return geometry_.warnings; }
  [[nodiscard]] std::vector<std::string> findings() const override { return geometry_.findings; }

  [[nodiscard]] Layout output_layout(const std::string& /*output*/) const override {
    return layout_of(geometry_.grid);
  }

  // The slices are only copied out, so a small batch will do, and spares the host's memory.
  [[nodiscard]] Layout output_batch(const std::string& output,
                                    const Device& device) const override {
    return batch_of(output_layout(output), device, 32 * kMebibyte);
  }

  [[nodiscard]] Array synthesize(const std::string& /*input*/) const override {
    return make_phantom_scan(geometry_.grid, geometry_.scan, geometry_.settings.integer("seed"));
  }

 protected:
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

 private:
  Geometry geometry_;
};

}  // namespace triptych::ct
