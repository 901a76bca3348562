// exp(iΔ) is a phasor of the column times one of the row. Back-propagation is then the matrix
// product [row][trap] · [trap][column], and propagation is [row][column] · [column][trap].
#include "algorithms/hologram/cpu/simd.hpp"
#include "algorithms/hologram/cpu/solver.hpp"

namespace triptych::hologram {
namespace {

// The right-hand side of a product, in panels that are one strip wide.
class Panels {
 public:
  Panels(cpu::Device& device, std::int64_t max_depth, std::int64_t max_columns)
      : strips_(device, max_depth * ceil_div(max_columns, kTileColumns), "a table of phasors") {}

  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] const Strip* from(int column) const { return &strips_[index(0, column)]; }

  template <class Element>
  void fill(int depth, int columns, int threads, const Element& element) {
    depth_ = depth;
    columns_ = columns;
#pragma omp parallel for num_threads(threads)
    for (int k = 0; k < depth; ++k) {
      for (int column = 0; column < columns; ++column) {
        const Phasor value = element(k, column);
        strips_[index(k, column)].re[column % kTileColumns] = value.re;
        strips_[index(k, column)].im[column % kTileColumns] = value.im;
      }
    }
  }

 private:
  [[nodiscard]] std::int64_t index(int k, int column) const {
    return static_cast<std::int64_t>(column / kTileColumns) * depth_ + k;
  }

  cpu::Vector<Strip> strips_;
  int depth_ = 0;
  int columns_ = 0;
};

class SeparableSolver final : public CpuSolver {
 public:
  SeparableSolver(cpu::Device& device, const Options& options, const Settings& knobs)
      : CpuSolver(device, options, knobs),
        to_columns_(device, options.most_traps, raster_.columns),
        from_columns_(device, raster_.columns, options.most_traps),
        row_waves_(device, raster_.rows * options.most_traps, "a table of phasors"),
        driven_rows_(device, padded_rows() * options.most_traps, "a table of phasors"),
        wavefront_(device, padded_rows() * raster_.columns, "the wavefront") {}

 private:
  [[nodiscard]] std::int64_t padded_rows() const {
    return kTileRows * ceil_div(raster_.rows, kTileRows);
  }

  void prepare() override {
    const auto across = [&](int trap, int column) { return wave(trap).across(raster_.u(column)); };
    to_columns_.fill(count(), raster_.columns, threads(),
                     [&](int trap, int column) { return phasor_of(across(trap, column)); });
    from_columns_.fill(raster_.columns, count(), threads(),
                       [&](int column, int trap) { return phasor_of(-across(trap, column)); });
#pragma omp parallel for num_threads(threads())
    for (int row = 0; row < raster_.rows; ++row) {
      for (int trap = 0; trap < count(); ++trap) {
        row_waves_[row * count() + trap] = phasor_of(wave(trap).down(raster_.v(row)));
      }
    }
  }

  void back_propagate(Pass pass) override {
#pragma omp parallel for num_threads(threads()) if (count() > 64)
    for (int row = 0; row < raster_.rows; ++row) {
      for (int trap = 0; trap < count(); ++trap) {
        driven_rows_[row * count() + trap] = drive(trap) * row_waves_[row * count() + trap];
      }
    }
    if (pass == Pass::last) {
      for_each_product(driven_rows_, to_columns_, to_turns, [&](int row, int column, Phasor turns) {
        set_phase(row * raster_.columns + column, turns.re, Pass::last);
      });
      return;
    }
    const Array* beam = options().optics.beam.get();
    for_each_product(driven_rows_, to_columns_, to_directions,
                     [&](int row, int column, Phasor unit) {
                       const int pixel = row * raster_.columns + column;
                       wavefront_[pixel] = beam == nullptr ? unit : beam->values()[pixel] * unit;
                     });
  }

  void propagate() override {
    for_each_product(
        wavefront_, from_columns_, [](Tile&) {},
        [&](int row, int trap, Phasor sum) {
          const Phasor down = row_waves_[row * count() + trap];
          share(row, trap) = sum * Phasor{down.re, -down.im};
        });
  }

  // Applies `finish` to each tile of left · right, then passes each element to `take`. The tiles of
  // a band of rows share a panel while it is cached.
  template <class Finish, class Take>
  void for_each_product(const cpu::Vector<Phasor>& left, const Panels& right, const Finish& finish,
                        const Take& take) {
    constexpr int kBand = 4 * kTileRows;
#pragma omp parallel for num_threads(threads()) schedule(dynamic)
    for (int band = 0; band < raster_.rows; band += kBand) {
      Tile tile;
      for (int first = 0; first < right.columns(); first += kTileColumns) {
        const int width = std::min(kTileColumns, right.columns() - first);
        for (int top = band; top < std::min(band + kBand, raster_.rows); top += kTileRows) {
          multiply(&left[top * right.depth()], right.from(first), right.depth(), tile);
          finish(tile);
          for (int y = 0; y < std::min(kTileRows, raster_.rows - top); ++y) {
            for (int x = 0; x < width; ++x) take(top + y, first + x, tile[y].at(x));
          }
        }
      }
    }
  }

  Raster raster_ = raster();
  Panels to_columns_;
  Panels from_columns_;
  cpu::Vector<Phasor> row_waves_;    // [row][trap]
  cpu::Vector<Phasor> driven_rows_;  // the same, times the drives
  cpu::Vector<Phasor> wavefront_;    // [row][column]
};

}  // namespace

EngineVariant<Solver> cpu_tuned() {
  return make_variant<SeparableSolver>({"tuned",
                                        "Both passes as SIMD products of each axis's phasors",
                                        {threads_knob()},
                                        kTolerance});
}

}  // namespace triptych::hologram
