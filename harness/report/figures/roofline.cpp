#include "harness/report/figures/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

using gnuplot::quote;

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

// Both axes reach from the kernels to the corners of their roofs.
std::string axes_of(const std::vector<KernelShare>& kernels, Resource panel) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const KernelShare& kernel : kernels) {
    if (!stands_in(kernel, panel)) continue;
    xs.insert(xs.end(), {intensity(kernel.rates, panel), intensity(kernel.ceilings, panel)});
    ys.insert(ys.end(), {kernel.rates.at(panel), kernel.ceilings.at(panel)});
  }
  const ResourceNames& names = names_of(panel);
  const double low = std::ranges::min(ys) / 8;
  const double high = std::ranges::max(ys) * 2;
  return fmt::format(
      "set title '{}'\nset xlabel '{} per byte'\nset ylabel '{}'\n"
      "set xrange [{:e}:{:e}]\nset yrange [{:e}:{:e}]\nset ytics {}\n",
      names.label, names.item, names.unit, std::ranges::min(xs) / 8, std::ranges::max(xs) * 3, low,
      high, gnuplot::logarithmic_ticks(low, high));
}

// OpenGL's kernels often coincide with CUDA's, and so get smaller markers.
std::string point_style(const KernelShare& kernel, const std::vector<KernelShare>& kernels) {
  std::vector<std::string> designs;
  for (const KernelShare& each : kernels) add_once(designs, cell(each.row, "variant"));
  const int position = std::ranges::find(designs, cell(kernel.row, "variant")) - designs.begin();
  const Backend backend = backend_of(kernel);
  return fmt::format("linetype {} pointtype {} pointsize {}", gnuplot::line_type(backend),
                     gnuplot::point_type(position), backend == Backend::gl ? 1.0 : 1.9);
}

std::string panel_of(const std::vector<KernelShare>& kernels, Resource panel) {
  std::string data;
  std::map<Backend, std::string> roofs;
  std::vector<std::string> points;
  for (int i = 0; i < std::ssize(kernels); ++i) {
    const KernelShare& kernel = kernels[i];
    const std::string style = point_style(kernel, kernels);
    points.push_back(fmt::format("keyentry with points {} title {}", style, quote(kernel.label())));
    if (!stands_in(kernel, panel)) continue;
    const double rate = kernel.rates.at(panel);
    const double spread = number_in(kernel.row, "spread_ms") / number_in(kernel.row, "median_ms");
    data += fmt::format("$kernel{} << END\n{:e} {:e} {:e}\nEND\n", i,
                        intensity(kernel.rates, panel), rate, rate * spread / 2);
    points.push_back(fmt::format("$kernel{} with yerrorbars {} notitle", i, style));
    roofs[backend_of(kernel)] =
        fmt::format("roof(x, {:e}, {:e}) linetype {} notitle", kernel.ceilings.at(Resource::memory),
                    kernel.ceilings.at(panel), gnuplot::line_type(backend_of(kernel)));
  }
  for (const auto& [backend, roof] : roofs) points.insert(points.begin(), roof);
  return fmt::format("{}{}plot {}\nunset key\n", data, axes_of(kernels, panel),
                     join(points, ", \\\n     "));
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
                  .title = join({"The roofline of " + algorithm, part}, ": "),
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
  std::string plots;
  for (const Resource panel : panels) plots += panel_of(shown, panel);
  const PageText text{
      drawing.title,
      "Each kernel on its largest problem, under the measured ceilings of its backend",
      "Bytes are the least that the problem needs to move. Error bars are as long as the "
      "interquartile range.",
      "Measured on " + join(devices, "; ")};
  drawing.script = gnuplot::script(text, "roofline", panels.size(),
                                   fmt::format("key_letters = {}\n", longest(labels)), plots);
  return drawing;
}

}  // namespace triptych
