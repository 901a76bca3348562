// Raw inputs, such as a scan's counts, that go to a CUDA device as they are read. The device
// converts and calibrates them, and the host never holds them whole.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/formats/array_file.hpp"

namespace triptych {

bool has_raw_input(const Algorithm& algorithm, const Settings& given);
// Whether the variant takes inputs on the device, and no condition among the `settings` says where
// they are to lie.
bool allows_direct_uploads(const Variant& variant, const Settings& settings);
// Whether an input of this layout would leave most of the device's memory to the engine.
bool fits_beside_engine(const Layout& layout, const Device& device);

struct DirectUpload {
  std::shared_ptr<Array> array;
  double ms = 0;  // of copying and converting, without reading the file
};

// Decodes a few images at a time, on all cores.
DirectUpload upload_while_reading(const SequenceFile& file);

// Adds the time of the inputs' direct uploads to a run's `upload` and `total`.
void count_direct_uploads(const Inputs& inputs, StageTimes& times);
// The device's memory that those inputs take.
std::int64_t bytes_of_direct_uploads(const Inputs& inputs);

}  // namespace triptych
