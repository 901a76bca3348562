#include "harness/formats/binary/zlib_stream.hpp"

#include <algorithm>
#include <array>

namespace triptych {
namespace {

constexpr std::int64_t kChunkBytes = 1 << 18;

}  // namespace

Inflater::Inflater(InputFile& file) : file_(file) {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  if (inflateInit2(&stream_, kZlibOrGzip) != Z_OK) throw failure("zlib could not start");
}

Inflater::~Inflater() {
  inflateEnd(&stream_);
}

void Inflater::read(std::span<std::byte> bytes) {
  if (inflate_into(bytes) == bytes.size()) return;
  throw bad_input(file_.path().string() + ": it holds fewer values than its header says");
}

void Inflater::finish() {
  std::array<std::byte, 1> extra{};
  if (inflate_into(extra) == 0) return;
  throw bad_input(file_.path().string() + ": it holds more values than its header says");
}

void Inflater::refill() {
  if (stream_.avail_in > 0) return;
  compressed_.resize(std::clamp<std::int64_t>(file_.bytes_left(), 0, kChunkBytes));
  file_.read(compressed_);
  stream_.next_in = reinterpret_cast<const Bytef*>(compressed_.data());
  stream_.avail_in = compressed_.size();
}

// A gzip file may be several concatenated members, as parallel compressors write it.
bool Inflater::start_next_member() {
  constexpr Bytef kGzipMark = 0x1f;
  refill();
  return stream_.avail_in > 0 && *stream_.next_in == kGzipMark && inflateReset(&stream_) == Z_OK;
}

std::size_t Inflater::inflate_into(std::span<std::byte> bytes) {
  stream_.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream_.avail_out = bytes.size();
  while (stream_.avail_out > 0) {
    refill();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_STREAM_END && !start_next_member()) break;
    if (status == Z_STREAM_END) continue;
    if (status == Z_BUF_ERROR) throw bad_input(file_.path().string() + ": the file ends too early");
    if (status != Z_OK) throw bad_input(file_.path().string() + ": its compressed data is damaged");
  }
  return bytes.size() - stream_.avail_out;
}

std::optional<std::int64_t> inflated_length(std::span<const std::byte> compressed) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw failure("zlib could not start");
  const Owner<z_stream*, inflateEnd> started(&stream);
  stream.next_in = reinterpret_cast<const Bytef*>(compressed.data());
  std::array<Bytef, 1 << 15> discarded{};
  int status = Z_OK;
  while (status == Z_OK) {
    stream.avail_in = std::min<std::size_t>(compressed.size() - stream.total_in, kChunkBytes);
    stream.next_out = discarded.data();
    stream.avail_out = discarded.size();
    status = inflate(&stream, Z_NO_FLUSH);
  }
  if (status != Z_STREAM_END) return std::nullopt;
  return stream.total_out;
}

Deflater::Deflater(OutputFile& file, Wrapping wrapping) : file_(file) {
  constexpr int kUsualMemory = 8;
  const int window = wrapping == Wrapping::gzip ? MAX_WBITS + 16 : MAX_WBITS;
  if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, window, kUsualMemory, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw failure("zlib could not start");
  }
}

Deflater::~Deflater() {
  deflateEnd(&stream_);
}

void Deflater::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::int64_t count = std::min(std::ssize(bytes), kChunkBytes);
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = count;
    drain(Z_NO_FLUSH);
    bytes = bytes.subspan(count);
  }
}

std::int64_t Deflater::finish() {
  drain(Z_FINISH);
  return static_cast<std::int64_t>(stream_.total_out);
}

void Deflater::drain(int flush) {
  std::vector<std::byte> compressed(kChunkBytes);
  for (bool filled = true; filled; filled = stream_.avail_out == 0) {
    stream_.next_out = reinterpret_cast<Bytef*>(compressed.data());
    stream_.avail_out = compressed.size();
    if (deflate(&stream_, flush) == Z_STREAM_ERROR) throw failure("zlib could not compress");
    file_.write(std::span(compressed).first(compressed.size() - stream_.avail_out));
  }
}

}  // namespace triptych
