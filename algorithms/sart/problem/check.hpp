// Every voxel of SART depends on all the others, so only a small problem can be compared with the
// reference. A large one is shrunk to such a stand-in, and is itself scored against the phantom.
#pragma once

#include <memory>

#include "algorithms/ct/scan/scan_values.hpp"
#include "algorithms/ct/scan_settings.hpp"
#include "algorithms/sart/options.hpp"
#include "algorithms/sart/problem/stopping.hpp"

namespace triptych::sart {

inline constexpr const char* kVolumeOutput = "volume";
// The name of a quality figure, and of the output that holds it for each iteration.
inline constexpr const char* kResidual = "residual";

Options options_of(const ct::Geometry& geometry);

// Whether the problem is synthetic, quick for the reference, and has no voxel that lands within
// rounding of a detector's edge, where its sample jumps.
bool is_comparable(const ct::Geometry& geometry);

// A comparable problem with the same physical volume and detector, and some of the views.
ct::Geometry shrink(const ct::Geometry& geometry);

enum class CheckMethod : std::uint8_t { reference, finite };

std::unique_ptr<Check> make_check(const ct::Geometry& geometry, const ct::ScanValues& scan,
                                  CheckMethod method, const Stopping& stopping);

}  // namespace triptych::sart
