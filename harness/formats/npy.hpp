// NumPy's .npy format. Reads any numeric type, byte order and axis order. Complex numbers become
// pairs.
#pragma once

#include "harness/formats/binary/raw_array.hpp"

namespace triptych {

ArrayFile read_npy(const Path& path);
// Nothing if it is complex, or in Fortran's order.
std::optional<RawArray> locate_npy(const Path& path);
NumberTable read_npy_table(const Path& path);
std::unique_ptr<ArrayWriter> open_npy_writer(const Path& path, const Layout& layout);

}  // namespace triptych
