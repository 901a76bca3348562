#include "harness/kernels/run/guarded_arrays.hpp"

#include <fmt/core.h>

#include <cstring>

namespace triptych {
namespace {

// Signalling NaNs, which any arithmetic changes. Each array has its own, so that a copy shows too.
Bytes guard_of(std::size_t array) {
  const std::vector<std::uint32_t> words(kGuardBytes / 4, 0x7fa55a00 + array);
  const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
  return {bytes.begin(), bytes.end()};
}

// The first byte that differs from what the array holds from `offset` on.
std::optional<std::int64_t> first_difference(Launcher& launcher, std::size_t array,
                                             std::int64_t offset,
                                             std::span<const std::byte> expected) {
  Bytes piece(std::min<std::size_t>(expected.size(), 4 * kMebibyte));
  for (; !expected.empty(); expected = expected.subspan(piece.size())) {
    piece.resize(std::min(piece.size(), expected.size()));
    launcher.read(array, offset, piece);
    if (std::memcmp(piece.data(), expected.data(), piece.size()) != 0)
      return offset + (std::ranges::mismatch(piece, expected).in1 - piece.begin());
    offset += std::ssize(piece);
  }
  return std::nullopt;
}

}  // namespace

GuardedArrays::GuardedArrays(std::unique_ptr<Launcher> launcher, std::vector<Argument> arguments)
    : launcher_(std::move(launcher)),
      arguments_(std::move(arguments)),
      input_bytes_(arguments_.size()),
      converted_(arguments_.size()) {
  for (std::size_t array = 0; array < arguments_.size(); ++array) {
    if (arguments_[array].is_texture) continue;
    launcher_->write(array, -kGuardBytes, guard_of(array));
    launcher_->write(array, bytes_of(arguments_[array]), guard_of(array));
  }
}

void GuardedArrays::prepare(const Inputs& inputs) {
  for (std::size_t array = 0; array < arguments_.size(); ++array) {
    const Argument& argument = arguments_[array];
    if (!argument.is_read()) {
      launcher_->poison(array);
    } else if (argument.type == ElementType::float32) {
      input_bytes_[array] = std::as_bytes(inputs.values(argument.name));
    } else {
      converted_[array] = to_bytes(argument.type, inputs.tables.at(argument.name)->values);
      input_bytes_[array] = converted_[array];
    }
  }
}

Bytes GuardedArrays::download(std::size_t array) const {
  Bytes bytes(bytes_of(arguments_[array]));
  launcher_->read(array, 0, bytes);
  return bytes;
}

// A write further out may have changed an input too, so the guards come first.
std::string GuardedArrays::find_memory_fault() const {
  for (const auto find : {&GuardedArrays::find_stray_write, &GuardedArrays::find_change}) {
    for (std::size_t array = 0; array < arguments_.size(); ++array) {
      if (arguments_[array].is_texture) continue;
      if (std::string fault = (this->*find)(array); !fault.empty()) return fault;
    }
  }
  return "";
}

std::string GuardedArrays::find_stray_write(std::size_t array) const {
  const Argument& argument = arguments_[array];
  const std::int64_t size = size_of(argument.type);
  for (const std::int64_t start : {bytes_of(argument), -kGuardBytes}) {
    const auto byte = first_difference(*launcher_, array, start, guard_of(array));
    if (!byte) continue;
    const std::int64_t element = (*byte + kGuardBytes) / size - kGuardBytes / size;
    return fmt::format("it wrote outside the array '{}', at element {} of {}", argument.name,
                       element, argument.count());
  }
  return "";
}

std::string GuardedArrays::find_change(std::size_t array) const {
  const Argument& argument = arguments_[array];
  if (argument.role != KernelArray::Role::input) return "";
  const auto byte = first_difference(*launcher_, array, 0, input_bytes_[array]);
  if (!byte) return "";
  return fmt::format("it changed the input '{}', first at {}", argument.name,
                     format_position(*byte / size_of(argument.type), argument.shape));
}

}  // namespace triptych
