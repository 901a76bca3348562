#include "harness/report/figures/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/figures/scale.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

constexpr double kRooflineHeight = 130;

Backend backend_of(const KernelShare& kernel) {
  return parse_backend(cell(kernel.row, "backend"));
}

bool stands_in(const KernelShare& kernel, Resource panel) {
  return panel != Resource::memory && kernel.rates.contains(panel) &&
         kernel.rates.contains(Resource::memory);
}

// Operations for each byte of memory traffic.
double intensity(const Amounts& rates, Resource panel) {
  return rates.at(panel) / rates.at(Resource::memory);
}

struct RooflineAxes {
  Scale x;
  Scale y;
};

// Both axes reach from the kernels to the corners of their roofs.
RooflineAxes axes_of(const std::vector<KernelShare>& kernels, Resource panel) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const KernelShare& kernel : kernels) {
    if (!stands_in(kernel, panel)) continue;
    xs.insert(xs.end(), {intensity(kernel.rates, panel), intensity(kernel.ceilings, panel)});
    ys.insert(ys.end(), {kernel.rates.at(panel), kernel.ceilings.at(panel)});
  }
  const Scale y{std::ranges::min(ys) / 8, std::ranges::max(ys) * 2, true};
  return {{std::ranges::min(xs) / 8, std::ranges::max(xs) * 3, true}, y.with_round_ticks(8)};
}

// The colour shows the backend, and the shape the variant.
std::vector<LegendEntry> legend_of(const std::vector<KernelShare>& kernels) {
  std::vector<std::string> designs;
  std::vector<LegendEntry> legend;
  for (const KernelShare& kernel : kernels) {
    const std::string design = cell(kernel.row, "variant");
    add_once(designs, design);
    const int position = std::ranges::find(designs, design) - designs.begin();
    legend.push_back({label_of(kernel.row), gnuplot::colour_of(backend_of(kernel)),
                      gnuplot::point_type(position)});
  }
  return legend;
}

// The columns are the intensity, the rate, and the ends of the rate's interval.
std::string kernel_data(const KernelShare& kernel, Resource panel) {
  const double rate = kernel.rates.at(panel);
  const Reading time = read_stage({kernel.row}, cell(kernel.row, "stage"));
  const Interval ms = extent_of(time.ms, time.confidence_interval());
  return fmt::format("{:e} {:e} {:e} {:e}\n", intensity(kernel.rates, panel), rate,
                     rate * time.ms / ms.high, rate * time.ms / ms.low);
}

// A device's roof is what its memory can feed, up to its ceiling. OpenGL's kernels often coincide
// with CUDA's, and so get smaller markers.
std::string plot_kernels(const std::vector<KernelShare>& kernels, Resource panel) {
  const std::vector<LegendEntry> looks = legend_of(kernels);
  std::string data = "set samples 400\nleast(a, b) = a < b ? a : b\n";
  std::map<Backend, std::string> roofs;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const KernelShare& kernel = kernels[i];
    if (!stands_in(kernel, panel)) continue;
    const std::string block = fmt::format("$kernel{}", i);
    const std::string colour = gnuplot::in_colour(looks[i].colour);
    data += gnuplot::data_block(block, kernel_data(kernel, panel));
    parts.push_back(
        fmt::format("{} with yerrorbars {} linewidth 0.6 pointtype {} pointsize {} * dot", block,
                    colour, looks[i].point_type, backend_of(kernel) == Backend::gl ? 0.8 : 1.3));
    roofs[backend_of(kernel)] =
        fmt::format("least(x * {:e}, {:e}) {}", kernel.ceilings.at(Resource::memory),
                    kernel.ceilings.at(panel), colour);
  }
  for (const auto& [backend, roof] : roofs) parts.insert(parts.begin(), roof);
  return data + gnuplot::plot(parts);
}

void add_roofline(const std::vector<KernelShare>& kernels, const std::vector<Resource>& resources,
                  Sheet& sheet) {
  double left = 0;
  for (const Resource resource : resources) {
    left = std::max(left, sheet.room_for_y_label(names_of(resource).unit, kRooflineHeight) +
                              axes_of(kernels, resource).y.room_beside(sheet));
  }
  Grid grid = sheet.fit_grid(resources.size(), left, left + 4, 90);
  grid.height = kRooflineHeight;
  grid.tick_room = Scale().room_below(sheet);

  std::vector<Panel> panels;
  for (const Resource resource : resources) {
    const ResourceNames& names = names_of(resource);
    const RooflineAxes axes = axes_of(kernels, resource);
    const Scale x = axes.x.with_round_ticks(grid.width / 25).thinned(grid.width, sheet);
    panels.push_back(
        {names.label, fmt::format("{} per byte", names.item), names.unit,
         x.commands('x', sheet) + axes.y.commands('y', sheet) + plot_kernels(kernels, resource)});
  }
  sheet.add_legend(legend_of(kernels));
  sheet.add_panels(panels, grid);
}

Row data_row(const KernelShare& kernel, Resource panel) {
  return {{"kernel", kernel.label()},
          {"operation", names_of(panel).label},
          {"per_byte", six_digits(intensity(kernel.rates, panel))},
          {"rate", six_digits(kernel.rates.at(panel))},
          {"ceiling", six_digits(kernel.ceilings.at(panel))},
          {"unit", names_of(panel).unit},
          {"memory_ceiling_gb_s", six_digits(kernel.ceilings.at(Resource::memory))}};
}

}  // namespace

Drawing draw_roofline(const std::vector<KernelShare>& kernels, const std::string& algorithm,
                      const std::string& stage) {
  const std::string part = stage == "compute" ? "" : stage;
  Drawing drawing{.name = join({algorithm, part, "roofline"}, "-"),
                  .data = {{"kernel", "operation", "per_byte", "rate", "ceiling", "unit",
                            "memory_ceiling_gb_s"}}};
  std::vector<KernelShare> shown;
  std::vector<Resource> panels;
  std::vector<std::string> labels;
  std::vector<std::string> devices;
  for (const KernelShare& kernel : kernels) {
    for (const Resource panel : kKernelResources) {
      if (cell(kernel.row, "stage") != stage || !stands_in(kernel, panel)) continue;
      if (!contains(labels, kernel.label())) shown.push_back(kernel);
      add_once(labels, kernel.label());
      add_once(panels, panel);
      add_once(devices, cell(kernel.row, "device"));
      drawing.data.rows.push_back(data_row(kernel, panel));
    }
  }
  if (shown.empty()) return {};

  std::ranges::sort(panels);
  drawing.caption = {
      join({"The roofline of " + algorithm, part}, ": "),
      "Each kernel on its largest problem, under the measured ceilings of its backend",
      "Bytes are the least that the problem needs to move. Error bars are 95 % confidence "
      "intervals. Both axes are logarithmic.",
      "Measured on " + join(devices, "; ")};
  drawing.fill = std::bind_front(add_roofline, shown, panels);
  return drawing;
}

}  // namespace triptych
