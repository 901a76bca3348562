// zlib streams of any length, from and to files.
#pragma once

#include <zlib.h>

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

// Reads a zlib or gzip stream from the rest of a file.
class Inflater : public Interface {
 public:
  explicit Inflater(InputFile& file);
  ~Inflater() override;

  // Less than 4 GiB at a time.
  void read(std::span<std::byte> bytes);
  // Throws unless the stream ends here, with the right checksum.
  void finish();

 private:
  void refill();
  bool start_next_member();
  // Returns how many bytes it filled, which is fewer than all only at the stream's end.
  std::size_t inflate_into(std::span<std::byte> bytes);

  InputFile& file_;
  std::vector<std::byte> compressed_;
  z_stream stream_{};
};

// How many bytes a zlib stream holds, or nothing if it is cut off or its checksum is wrong.
std::optional<std::int64_t> inflated_length(std::span<const std::byte> compressed);

class Deflater : public Interface {
 public:
  enum class Wrapping : std::uint8_t { zlib, gzip };

  explicit Deflater(OutputFile& file, Wrapping wrapping = Wrapping::zlib);
  ~Deflater() override;

  void write(std::span<const std::byte> bytes);
  // Returns the length of the whole stream.
  std::int64_t finish();

 private:
  void drain(int flush);

  OutputFile& file_;
  z_stream stream_{};
};

}  // namespace triptych
