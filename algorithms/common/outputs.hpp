// Where a problem's results go, by name.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "algorithms/common/presentation.hpp"
#include "backends/device.hpp"

namespace triptych {

// An output takes its items in order, a batch at a time.
class Sink : public Interface {
 public:
  using Writer = std::function<void(std::int64_t first_item, ArrayView<float> batch)>;

  // Calls `write` for every batch. None is larger than Problem::output_batch() says.
  virtual void fill(const Writer& write) = 0;
  // As fill(), for a writer that takes any number of items. A sink that has room for the whole
  // output gives it as one batch.
  virtual void fill_in_any_batches(const Writer& write) { fill(write); }
  // As fill(), but stops after the batch for which `write` returns false. For per-iteration
  // outputs.
  virtual void fill_while(const std::function<bool(std::span<float> batch)>& write) = 0;
  // Takes a whole output that is not float32. Only a check sees it unrounded.
  virtual void fill_exactly(std::span<const double> values);
  // If not, a problem may leave the output unfilled, to spare a wait for the device.
  [[nodiscard]] virtual bool is_wanted() const { return true; }
};

using Outputs = std::map<std::string, std::unique_ptr<Sink>>;

// A sink that fills the caller's memory, wherever that lies. `batch` is Problem::output_batch().
std::unique_ptr<Sink> make_view_sink(ArrayView<float> target, const Layout& output,
                                     const Layout& batch);

// The layout of one batch of an output: enough items to keep a GPU busy, and few enough that
// several batches fit the device's memory limit. A batch has at least one item.
Layout batch_of(Layout output, const Device& device, std::int64_t max_bytes = 256 * kMebibyte);

}  // namespace triptych
