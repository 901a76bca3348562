// A setting that changes how fast a variant runs, and not what it computes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "algorithms/common/parameter.hpp"
#include "backends/device.hpp"

namespace triptych {

struct Knob {
  Parameter parameter;
  std::string stage = "compute";      // the stage whose time it affects
  std::vector<std::string> examples;  // a few values that any device takes; `verify` checks each
  std::function<std::vector<std::string>(const DeviceInfo&)> candidates;  // for `tune` to try
  bool is_swept = false;  // A sweep takes all its `examples` unless it is given values.
  // The problem's parameters, other than its sizes, that its best value depends on. `tune` never
  // shortens them, and a winner applies only where they are the same.
  std::vector<std::string> depends_on;
  // The least counts at which its effect shows, such as projections=32. `tune` cuts no further.
  Settings least_counts;
};

// A rule between a variant's knobs. Sweeps and tunings leave out the values that break it. A kernel
// file's rules also get the problem's macros.
struct Constraint {
  std::string rule;  // as a user reads it: "rows times the block's height is at most 64"
  std::function<bool(const Settings& knobs)> holds;
  std::vector<std::string> knobs;  // those that it reads, or empty if it may read any
};

// `block`: the threads of a CUDA block, or the invocations of a work group, in as many dimensions
// as `fallback` has. For the kernel of one of the algorithm's own stages it is `block-STAGE`.
Knob block_knob(const std::string& fallback, const std::string& stage = "compute");
// A block_knob with few examples for `verify`, for variants that compile many shaders per shape.
Knob sparing_block_knob(const std::string& fallback);
// A knob with a few values, of which the first is the default. `verify` and `tune` try them all.
Knob choice_knob(const std::string& name, const std::string& help,
                 const std::vector<std::string>& values, const std::string& stage = "compute");

// `tile`: the pixels, or lines of voxels, that a CPU thread takes at a time.
Knob tile_knob(const std::string& fallback);
// `threads`: the number of OpenMP threads.
Knob threads_knob();

std::vector<Parameter> parameters_of(const std::vector<Knob>& knobs);

}  // namespace triptych
