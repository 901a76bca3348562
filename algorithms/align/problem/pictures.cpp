#include "algorithms/align/problem/pictures.hpp"

#include <numeric>

#include "algorithms/align/problem/table.hpp"
#include "algorithms/align/reference.hpp"
#include "backends/support/host_memory.hpp"

namespace triptych::align {
namespace {

std::vector<float> aligned(const Task& task, const Inputs& inputs, const TableRow& row) {
  const Extent& size = task.size;
  std::vector<float> scratch;
  const std::span<const float> stored = inputs.images(kParticles, row.particle, 1, scratch);
  const std::span<const float> particle = task.corrected(stored, row.particle, inputs, scratch);
  const double mean =
      std::accumulate(particle.begin(), particle.end(), 0.0) / static_cast<double>(size.count());
  const Point centre = centre_pixel(size);
  const auto is_inside = [](double place, std::int64_t side) {
    return place >= -0.5 && place <= static_cast<double>(side) - 0.5;
  };
  std::vector<float> image;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const Point at = row.match.pose.in_particle({x - centre.x, y - centre.y});
      const bool inside = is_inside(centre.x + at.x, size.x) && is_inside(centre.y + at.y, size.y);
      image.push_back(static_cast<float>(inside ? value_at(particle, size, at) : mean));
    }
  }
  return image;
}

class Aligned final : public Deriver {
 public:
  Aligned(const Task& task, Inputs inputs) : task_(task), inputs_(std::move(inputs)) {}

  void take(std::span<const float> table, const Emit& emit) override {
    for_each_row(table, [&](const TableRow& row) { emit(aligned(task_, inputs_, row)); });
  }

 private:
  const Task& task_;
  Inputs inputs_;
};

class Averages final : public Deriver {
 public:
  Averages(const Task& task, Inputs inputs) : task_(task), inputs_(std::move(inputs)) {
    require_host_memory(2 * kFloatBytes * task.size.count() * task.references,
                        "the class averages");
    classes_.assign(task.references, {.sums = std::vector<double>(task.size.count())});
  }

  void take(std::span<const float> table, const Emit& /*emit*/) override {
    for_each_row(table, [&](const TableRow& row) {
      Class& group = classes_.at(row.match.reference);
      std::ranges::transform(group.sums, aligned(task_, inputs_, row), group.sums.begin(),
                             std::plus());
      ++group.members;
    });
  }

  void finish(const Emit& emit) override {
    for (const Class& group : classes_) {
      std::vector<float> mean;
      for (const double sum : group.sums) {
        mean.push_back(static_cast<float>(sum / std::max(1.0, group.members)));
      }
      emit(mean);
    }
  }

 private:
  struct Class {
    std::vector<double> sums;
    double members = 0;
  };

  const Task& task_;
  Inputs inputs_;
  std::vector<Class> classes_;
};

}  // namespace

std::unique_ptr<Deriver> make_aligned(const Task& task, const Inputs& inputs) {
  return std::make_unique<Aligned>(task, inputs);
}

std::unique_ptr<Deriver> make_averages(const Task& task, const Inputs& inputs) {
  return std::make_unique<Averages>(task, inputs);
}

}  // namespace triptych::align
