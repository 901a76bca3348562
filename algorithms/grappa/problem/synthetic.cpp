#include "algorithms/grappa/problem/synthetic.hpp"

#include <complex>
#include <numbers>

#include "algorithms/ct/phantom.hpp"
#include "algorithms/grappa/problem/fourier.hpp"
#include "algorithms/random.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::grappa {
namespace {

// The noise in either part of a sample, where the phantom's densest part is 1.
constexpr double kNoise = 0.001;
// The field of view spans −1 to 1.
constexpr double kRingRadius = 1.5;

// The field of a straight wire along z falls with the distance, and its phase goes round the wire.
std::complex<double> sensitivity(std::int64_t coil, const Extent& size, std::int64_t pixel) {
  const double turns = (static_cast<double>(coil) + 0.25) / static_cast<double>(size.z);
  const auto across = [](std::int64_t at, std::int64_t side) {
    return static_cast<double>(2 * at - side) / static_cast<double>(side);
  };
  const std::complex<double> place(across(pixel % size.x, size.x), across(pixel / size.x, size.y));
  return 1.0 / (place - std::polar(kRingRadius, 2 * std::numbers::pi * turns));
}

// Where an element of a centred array goes, so that its middle comes first.
std::int64_t uncentred(std::int64_t index, const Extent& size) {
  const std::int64_t x = (index + (size.x + 1) / 2) % size.x;
  const std::int64_t y = (index / size.x + (size.y + 1) / 2) % size.y;
  return index - index % (size.x * size.y) + y * size.x + x;
}

}  // namespace

Mask synthetic_mask(const Task& task, std::int64_t slice) {
  const Extent size{task.options.size.x, task.options.size.y};
  const bool along_y = task.settings.text("axis") == "y";
  const std::int64_t acceleration = task.settings.integer("acceleration");
  const std::int64_t block = task.settings.integer("calibration-lines");
  const std::int64_t middle = (along_y ? size.y : size.x) / 2;
  Mask mask{size, std::vector<std::uint8_t>(size.count())};
  for (std::int64_t i = 0; i < size.count(); ++i) {
    const std::int64_t line = (along_y ? i / size.x : i % size.x) - middle;
    const bool in_block = line >= -(block / 2) && line < block - block / 2;
    mask.acquired[i] = in_block || (line - slice) % acceleration == 0 ? 1 : 0;
  }
  return mask;
}

std::vector<Phasor> synthetic_slice(const Task& task, std::int64_t slice) {
  const Extent size = task.options.size;
  const std::int64_t pixels = size.x * size.y;
  const std::uint64_t seed = random_bits(task.settings.integer("seed"), slice);
  const Array head = ct::make_phantom({{size.x, size.y}}, seed);
  std::vector<Phasor> coils(size.count());
#pragma omp parallel for
  for (std::int64_t i = 0; i < size.count(); ++i) {
    const double density = head.values()[i % pixels] / std::sqrt(pixels);
    const Complex seen(density * sensitivity(i / pixels, size, i % pixels));
    coils[uncentred(i, size)] = {seen.real(), seen.imag()};
  }
  CoilTransform(size).run(coils.data(), coils.data(), FftDirection::forward,
                          cpu::default_threads());

  const auto noise = [&](std::int64_t position) {
    return static_cast<float>(kNoise * random_normal(seed + 1, position));
  };
  std::vector<Phasor> kspace(size.count());
#pragma omp parallel for
  for (std::int64_t i = 0; i < size.count(); ++i)
    kspace[i] = coils[uncentred(i, size)] + Phasor{noise(2 * i), noise(2 * i + 1)};
  return kspace;
}

Array synthetic_kspace(const Task& task) {
  Array kspace(task.layout);
  auto part = kspace.values().begin();
  for (std::int64_t slice = 0; slice < task.slices(); ++slice) {
    const Mask mask = synthetic_mask(task, slice);
    const std::vector<Phasor> full = synthetic_slice(task, slice);
    for (std::size_t i = 0; i < full.size(); ++i) {
      const bool acquired = mask.acquired[i % mask.acquired.size()] != 0;
      *part++ = acquired ? full[i].re : 0;
      *part++ = acquired ? full[i].im : 0;
    }
  }
  return kspace;
}

}  // namespace triptych::grappa
