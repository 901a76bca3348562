// MRC and CCP4 images, stacks and maps: Cheng et al. (2015), doi:10.1016/j.jsb.2015.04.002.
#pragma once

#include "harness/formats/binary/raw_array.hpp"

namespace triptych {

// Where the header's fields start, in bytes. The first five have three values each.
namespace mrc {
inline constexpr std::size_t kSides = 0;      // columns, rows and sections
inline constexpr std::size_t kSampling = 28;  // voxels along the cell's x, y and z
inline constexpr std::size_t kCell = 40;      // in ångströms
inline constexpr std::size_t kAngles = 52;
inline constexpr std::size_t kAxes = 64;  // of columns, rows and sections, where 1 is x
inline constexpr std::size_t kMode = 12;
inline constexpr std::size_t kMin = 76;
inline constexpr std::size_t kMax = 80;
inline constexpr std::size_t kMean = 84;
inline constexpr std::size_t kSpaceGroup = 88;
inline constexpr std::size_t kExtraBytes = 92;
inline constexpr std::size_t kVersion = 108;
inline constexpr std::size_t kImodStamp = 152;
inline constexpr std::size_t kImodFlags = 156;
inline constexpr std::size_t kMark = 208;
inline constexpr std::size_t kMachineStamp = 212;
inline constexpr std::size_t kDeviation = 216;
inline constexpr std::int64_t kHeaderBytes = 1024;

inline constexpr int kStackOfVolumes = 401;  // the first space group for stacks of volumes
}  // namespace mrc

// .mrc, .mrcs, .map, .ccp4, .st, .ali or .rec.
bool is_named_mrc(const Path& path);
// One of those extensions, followed by .gz.
bool is_named_packed_mrc(const Path& path);
// Whether the file has the format's mark, which old ones lack.
bool looks_like_mrc(const Path& path);

// With the axes in the order z, y, x.
ArrayFile read_mrc(const Path& path);
// Nothing if the file is compressed, or has its axes in another order.
std::optional<RawArray> locate_mrc(const Path& path);

// In float32. A stack is marked as one, and so is any .mrcs.
std::unique_ptr<ArrayWriter> open_mrc_writer(const Path& path, const Layout& layout);

}  // namespace triptych
