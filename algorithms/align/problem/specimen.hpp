// A 3D density, which synthetic images are projections of.
#pragma once

#include <memory>
#include <span>

#include "algorithms/align/problem/views.hpp"
#include "backends/array.hpp"
#include "backends/support/owner.hpp"

namespace triptych::align {

class Specimen : public Interface {
 public:
  // The image that `pose` lays onto the projection in that view.
  virtual void project(const View& view, const Pose& pose, const Extent& size,
                       std::span<float> image) const = 0;
};

// Gaussians at random places, and so with no symmetry, that fill the middle of such images.
std::unique_ptr<Specimen> make_blobs(const Extent& size, std::uint64_t seed);
// [z][y][x], with voxels as large as pixels.
std::unique_ptr<Specimen> make_map(std::shared_ptr<const Array> density);

}  // namespace triptych::align
