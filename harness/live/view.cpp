#include "harness/live/view.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace triptych::live {
namespace {

constexpr int kSide = Dashboard::kSide;
constexpr Colour kWhite{1, 1, 1};
constexpr Colour kGrey{0.6F, 0.6F, 0.6F};
constexpr Colour kOrange{0.9F, 0.6F, 0};
constexpr Colour kBlue{0.2F, 0.4F, 0.7F};

constexpr std::array kHelp{"drag: move a trap, click: add one", "right click: remove, wheel: depth",
                           "B: backend, M: method, H: through the host", "Esc: quit"};

void draw_in(const gl::FragmentProgram& program, const gl::Viewport& viewport) {
  program.set("corner", Vec3<int>{viewport.x, viewport.y + viewport.height}.as<float>());
  program.set("extent", Vec3<int>{viewport.width, viewport.height}.as<float>());
  program.draw(viewport);
}

void clear() {
  glDisable(GL_DITHER);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

double zoom_to_fit(const Extent& image, const Extent& space) {
  return std::min(static_cast<double>(space.x) / static_cast<double>(image.x),
                  static_cast<double>(space.y) / static_cast<double>(image.y));
}

int zoomed(std::int64_t pixels, double zoom) {
  return static_cast<int>(std::lround(static_cast<double>(pixels) * zoom));
}

// The amplitude shows ghosts that the intensity would hide.
void paint_light(const Array& focal_plane, Canvas& canvas) {
  const std::span<const float> powers = focal_plane.values();
  const float brightest = std::ranges::max(powers);
  for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
    const float amplitude = std::sqrt(powers[pixel] / brightest);
    canvas.set(pixel % kSide, pixel / kSide,
               {amplitude * amplitude, amplitude, amplitude * amplitude});
  }
}

void write_column(const auto& lines, int x, const Colour& colour, Canvas& canvas) {
  int y = kSide + 8;
  for (const auto& line : lines) {
    canvas.write(x + 8, y, line, colour);
    y += Canvas::kLineHeight;
  }
}

}  // namespace

HologramView::HologramView(gl::Device& device, const hologram::LookUpTable& lut)
    : program_("harness/live/hologram.frag", {fmt::format("STEPS {}", lut.levels().size())}),
      levels_(device, std::ssize(lut.levels()), "the look-up table") {
  levels_.upload(lut.levels());
}

void HologramView::draw(const gl::Texture& phases, const gl::Viewport& viewport) const {
  phases.bind_sampler(0);
  levels_.bind(0);
  draw_in(program_, viewport);
}

void HologramView::draw_bare(const gl::Texture& phases, const Extent& screen) const {
  const auto width = static_cast<int>(phases.extent().x);
  const auto height = static_cast<int>(phases.extent().y);
  const auto above = static_cast<int>(screen.y - height) / 2;
  clear();
  draw(phases, {static_cast<int>(screen.x - width) / 2, static_cast<int>(screen.y - height - above),
                width, height});
}

Dashboard::Dashboard(gl::Device& device, const hologram::Task& task)
    : optics_(task.optics),
      hologram_(device, task.lut),
      program_("harness/live/canvas.frag"),
      planes_(device, gl::Texture::Shape::layers, {kSize.x, kSize.y, 3}, 1, "the dashboard") {}

void Dashboard::draw(const Scene& scene, const Studio& studio, const Extent& screen) {
  Canvas canvas(kSize);
  if (const Observation* seen = studio.observation()) paint_light(seen->focal_plane, canvas);
  mark_traps(scene, canvas);
  std::vector<std::string> status = studio.status();
  if (const std::optional<std::size_t> chosen = scene.chosen()) {
    const hologram::Trap& trap = scene.traps()[*chosen];
    status.push_back(fmt::format("x {:.2f}, y {:.2f}, z {:.2f} um", trap.x, trap.y, trap.z));
  }
  write_column(status, 0, kWhite, canvas);
  write_column(kHelp, kSide, kGrey, canvas);
  planes_.upload(canvas.planes());

  const double zoom = zoom_to_fit(kSize, screen);
  const auto from_top = [&](int x, const Extent& size, double its_zoom) {
    const int height = zoomed(size.y, its_zoom);
    return gl::Viewport{zoomed(x, zoom), static_cast<int>(screen.y) - height,
                        zoomed(size.x, its_zoom), height};
  };
  clear();
  planes_.bind_sampler(0);
  draw_in(program_, from_top(0, kSize, zoom));
  hologram_.draw(studio.hologram(),
                 from_top(kSide, optics_.slm, zoom * zoom_to_fit(optics_.slm, {kSide, kSide})));
}

Point Dashboard::place_at(Point pixel, const Extent& screen) const {
  const double zoom = zoom_to_fit(kSize, screen);
  const auto place = [&](double along) { return (along / zoom / kSide - 0.5) * optics_.field(); };
  return {place(pixel.x), place(pixel.y)};
}

// A ring widens with its trap's distance from the focal plane.
void Dashboard::mark_traps(const Scene& scene, Canvas& canvas) const {
  const std::optional<std::size_t> chosen = scene.chosen();
  const auto pixel = [&](double place) { return (place / optics_.field() + 0.5) * kSide; };
  for (std::size_t m = 0; m < scene.traps().size(); ++m) {
    const hologram::Trap& trap = scene.traps()[m];
    const double radius = 4 + std::min(std::abs(trap.z), 20.0);
    canvas.ring(pixel(trap.x), pixel(trap.y), radius, m == chosen ? kOrange : kBlue);
  }
}

}  // namespace triptych::live
