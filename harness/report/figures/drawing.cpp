#include "harness/report/figures/drawing.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <set>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

constexpr std::array kFormats{"svg", "png", "pdf"};

bool some_font_has(char32_t code) {
  constexpr char32_t kEndOfLatin = 0x180;
  if (code < kEndOfLatin || contains(kOwnMarks, code)) return true;
  const std::optional<Finished> fonts = run_process({"fc-list", ":charset=" + hex_code(code)});
  return fonts && !fonts->output.empty();
}

// Given one of these, gnuplot would draw neither it nor the rest of its label.
std::u32string missing_letters_in(const std::string& script) {
  const Letters letters = letters_of(script);
  std::u32string missing;
  for (const std::string& letter : std::set(letters.begin(), letters.end())) {
    if (!some_font_has(code_point(letter))) missing += code_point(letter);
  }
  return missing;
}

// Skips an image that exists already. Returns false if gnuplot is missing.
bool draw_image(const Path& script, const Path& image, const std::string& format) {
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

// An SVG leaves the fonts to its viewer. So it keeps the letters that are missing here, and then
// has a script of its own.
bool draw_on(const Paper& paper, const Drawing& drawing, const Path& folder) {
  const auto file = [&](const std::string& type) { return folder / (drawing.name + "." + type); };
  const std::string script = drawing.script(paper);
  const Path svg_script = file(paper.missing_letters.empty() ? "gp" : "svg.gp");
  make_folder(folder);
  if (!exists(file("gp")) || read_file(file("gp")) != script) {
    for (const char* format : kFormats) remove(file(format));
    remove(file("svg.gp"));
    write_file(file("gp"), script);
  }
  if (!exists(svg_script)) write_file(svg_script, drawing.script({.size = paper.size}));

  std::vector<std::future<bool>> drawn;
  for (const std::string format : kFormats) {
    const Path source = format == "svg" ? svg_script : file("gp");
    drawn.push_back(std::async(std::launch::async, draw_image, source, file(format), format));
  }
  return std::ranges::all_of(drawn, &std::future<bool>::get);
}

}  // namespace

std::string Caption::heading() const {
  return subtitle.empty() ? title : title + " (" + subtitle + ")";
}

std::string Caption::notes() const {
  return join({footnote, hardware + "."}, " ");
}

std::string Drawing::script(const Paper& paper) const {
  const Caption shown = paper.size == FigureSize::page ? caption : Caption{};
  Sheet sheet(paper);
  sheet.add_text(shown.title, TextStyle::title);
  sheet.add_text(shown.subtitle, TextStyle::body);
  fill(sheet);
  sheet.add_text(shown.footnote, TextStyle::note);
  sheet.add_text(shown.hardware, TextStyle::note);
  return sheet.script();
}

Path folder_of_size(const Path& figures, FigureSize size) {
  return size == FigureSize::page ? figures : figures / "column";
}

bool draw(const Drawing& drawing, const Path& figures, std::vector<std::string>& warnings) {
  make_folder(figures);
  write_file(figures / (drawing.name + ".csv"), format_csv(drawing.data));
  const std::u32string missing = missing_letters_in(drawing.script({}));
  bool is_drawn = true;
  for (const FigureSize size : {FigureSize::page, FigureSize::column}) {
    is_drawn &= draw_on({size, missing}, drawing, folder_of_size(figures, size));
  }
  if (is_drawn && !missing.empty()) {
    add_once<std::string>(
        warnings,
        "no font here has some of the figures' letters, so PDF and PNG show their codes, such as "
        "[U+4E2D]. Install a font that has them, such as fonts-noto-cjk for Chinese, Japanese and "
        "Korean, and run `triptych report` on the run's folder");
  }
  return is_drawn;
}

}  // namespace triptych
