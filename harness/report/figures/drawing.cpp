#include "harness/report/figures/drawing.hpp"

#include <algorithm>
#include <array>
#include <future>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

constexpr std::array kFormats{"svg", "png", "pdf"};

// Skips an image that exists already. Returns false if gnuplot is missing.
bool draw_image(const Path& script, const std::string& format) {
  const Path image = Path(script).replace_extension(format);
  if (exists(image)) return true;
  const std::optional<Finished> drawn =
      run_process({"gnuplot", "-d", "-e", "format = " + gnuplot::quote(format), absolute(script)});
  if (!drawn) return false;
  if (drawn->status != 0) {
    throw unsupported(script.string() + ": gnuplot 5.4 or later must draw this, and it said: " +
                      trim(drawn->complaints));
  }
  write_file(image, drawn->output);
  return true;
}

}  // namespace

bool draw(const Drawing& drawing, const Path& folder) {
  const Path script = folder / (drawing.name + ".gp");
  write_file(Path(script).replace_extension("csv"), format_csv(drawing.data));
  if (!exists(script) || read_file(script) != drawing.script) {
    for (const char* format : kFormats) remove(Path(script).replace_extension(format));
    write_file(script, drawing.script);
  }
  std::vector<std::future<bool>> drawn;
  for (const char* format : kFormats) {
    drawn.push_back(std::async(std::launch::async, draw_image, script, format));
  }
  return std::ranges::all_of(drawn, &std::future<bool>::get);
}

}  // namespace triptych
