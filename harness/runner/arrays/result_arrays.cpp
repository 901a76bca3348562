#include "harness/runner/arrays/result_arrays.hpp"

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// Tables and histories are put together by the host.
bool is_image(const Algorithm& algorithm, const std::string& output) {
  if (output == algorithm.outputs.front()) return algorithm.table.columns.empty();
  return std::ranges::count(algorithm.pictures, output, &PictureSpec::name) > 0;
}

}  // namespace

class ResultArrays::PlaceSink final : public Sink {
 public:
  PlaceSink(Place& place, bool is_wanted)
      : place_(place),
        sink_(make_view_sink(place.values, place.layout, place.batch)),
        is_wanted_(is_wanted) {}

  void fill(const Writer& write) override { sink_->fill(write); }
  void fill_in_any_batches(const Writer& write) override { sink_->fill_in_any_batches(write); }

  void fill_while(const std::function<bool(std::span<float>)>& write) override {
    sink_->fill_while([&](std::span<float> batch) {
      place_.filled += batch.size();
      return write(batch);
    });
  }

  [[nodiscard]] bool is_wanted() const override { return is_wanted_; }

 private:
  Place& place_;
  std::unique_ptr<Sink> sink_;
  bool is_wanted_;
};

std::vector<std::string> result_names(const Algorithm& algorithm) {
  std::vector<std::string> names = algorithm.outputs;
  for (const PictureSpec& picture : algorithm.pictures) add_once(names, picture.name);
  return names;
}

Outputs ResultArrays::open(const Targets& targets) {
  Outputs outputs;
  for (const std::string& output : algorithm_.outputs) {
    outputs[output] =
        std::make_unique<PlaceSink>(place_for(output, targets), targets.contains(output));
  }
  return outputs;
}

ResultArrays::Place& ResultArrays::place_for(const std::string& output, const Targets& targets) {
  Place& place = places_[output];
  if (place.layout.shape.empty()) {
    place.layout = problem_.output_layout(output);
    place.batch = problem_.output_batch(output, device_);
  }
  place.filled = 0;
  const bool image = is_image(algorithm_, output);
  if (image && targets.contains(output)) {
    place.values = targets.at(output);
    return place;
  }
  const Memory memory = image ? targets.at(algorithm_.outputs.front()).memory() : Memory::host;
  if (place.own == nullptr || place.own->view().memory() != memory)
    place.own = std::make_unique<Array>(place.layout, memory);
  place.values = place.own->view();
  return place;
}

void ResultArrays::append(const std::string& output, std::span<const float> batch) {
  Place& place = places_.at(output);
  copy_values(batch, place.values.subspan(place.filled, batch.size()));
  place.filled += batch.size();
}

Inputs ResultArrays::results() const {
  Inputs results;
  for (const auto& [output, place] : places_) {
    Layout layout = place.layout;
    if (output == algorithm_.history) layout.shape = {static_cast<std::int64_t>(place.filled)};
    results.arrays[output] =
        std::make_shared<Array>(Array::borrow(layout, place.values.first(layout.count())));
  }
  return results;
}

void ResultArrays::deliver(const Targets& targets, const Inputs& inputs) const {
  for (const auto& [name, target] : targets) {
    const auto place = places_.find(name);
    if (place == places_.end()) {
      derive(name, inputs, target);
    } else if (place->second.values.data() != target.data()) {
      copy_values(place->second.values, target);
    }
  }
}

void ResultArrays::derive(const std::string& picture, const Inputs& inputs,
                          ArrayView<float> target) const {
  const Place& main = places_.at(algorithm_.outputs.front());
  const bool is_on_device = main.values.memory() == Memory::cuda && target.memory() == Memory::cuda;
  if (is_on_device && problem_.draw_on_device(picture, inputs, main.values, target)) return;

  const Deriver::Emit emit = [&](std::span<const float> items) {
    copy_values(items, target.first(items.size()));
    target = target.subspan(items.size());
  };
  const std::unique_ptr<Deriver> deriver = problem_.make_deriver(picture, inputs);
  std::vector<float> scratch;
  make_view_sink(main.values, main.layout, main.batch)
      ->fill([&](std::int64_t /*first*/, ArrayView<float> batch) {
        deriver->take(on_host(batch, scratch), emit);
      });
  deriver->finish(emit);
}

}  // namespace triptych
