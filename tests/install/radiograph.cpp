// Calls an algorithm through its typed header: one ray through 64 mm of ones.
#include <iostream>

#include "algorithms/raycast/raycast.hpp"

int main() try {
  using namespace triptych;
  const ct::Orbit orbit{.sod = 750, .sdd = 1200, .pixel_u = 1, .pixel_v = 1};
  const raycast::Options options{.grid = {.size = {64, 64, 64}, .voxel_mm = {1, 1, 1}},
                                 .scan = {.detector = {1, 1}, .views = {orbit.view_at(0)}}};
  const auto device = open_device(Backend::cpu);
  const auto projector = make_engine<raycast::Projector>(*device, "tuned", options);

  StageClock clock(*device);
  const std::vector<float> volume(options.grid.size.count(), 1);
  std::vector<float> image(options.scan.ray_count());
  projector->load(volume, clock);
  projector->project(0, image, clock);
  std::cout << image.front() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
