#include "harness/live/canvas.hpp"

#include <cctype>
#include <cmath>
#include <numbers>

namespace triptych::live {
namespace {

constexpr int kGlyphWidth = 4;
constexpr int kGlyphHeight = 5;
constexpr std::size_t kGlyphsPerRow = 20;
constexpr int kZoom = 2;

constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,:-";
constexpr std::array<std::string_view, 2 * kGlyphHeight> kGlyphs{
    ".#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #.# ##. .#. ##. .#. ##. .## ### ",
    "#.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ### #.# #.# #.# #.# #.# #.. .#. ",
    "### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. ### #.# #.# ##. #.# ##. .#. .#. ",
    "#.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #.# #.# #.# #.. ##. #.# ..# .#. ",
    "#.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #.# #.# .#. #.. .## #.# ##. .#. ",
    "#.# #.# #.# #.# #.# ### ### .#. ### ### #.# ### ### ### ### ### ... ... ... ... ",
    "#.# #.# #.# #.# #.# ..# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# ... ... .#. ... ",
    "#.# #.# ### .#. .#. .#. #.# .#. ### .## ### ### ### ..# ### ### ... ... ... ### ",
    "#.# #.# ### #.# .#. #.. #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# ... .#. .#. ... ",
    "### .#. #.# #.# .#. ### ### ### ### ### ..# ### ### .#. ### ### .#. #.. ... ... ",
};

bool is_inked(std::size_t glyph, int x, int y) {
  const std::string_view row = kGlyphs.at(glyph / kGlyphsPerRow * kGlyphHeight + y);
  return row[glyph % kGlyphsPerRow * kGlyphWidth + x] == '#';
}

}  // namespace

void Canvas::set(std::int64_t x, std::int64_t y, const Colour& colour) {
  if (x < 0 || y < 0 || x >= size_.x || y >= size_.y) return;
  for (int plane = 0; plane < 3; ++plane)
    planes_[(plane * size_.y + y) * size_.x + x] = colour[plane];
}

void Canvas::ring(double x, double y, double radius, const Colour& colour) {
  const auto steps = static_cast<int>(8 * radius);
  for (int step = 0; step < steps; ++step) {
    const double angle = 2 * std::numbers::pi * step / steps;
    set(std::lround(x + radius * std::cos(angle)), std::lround(y + radius * std::sin(angle)),
        colour);
  }
}

void Canvas::write(int x, int y, std::string_view text, const Colour& colour) {
  for (const unsigned char letter : text) {
    const std::size_t glyph = kLetters.find(static_cast<char>(std::toupper(letter)));
    for (int down = 0; down < kZoom * kGlyphHeight && glyph < kLetters.size(); ++down) {
      for (int across = 0; across < kZoom * kGlyphWidth; ++across) {
        if (is_inked(glyph, across / kZoom, down / kZoom)) set(x + across, y + down, colour);
      }
    }
    x += kZoom * kGlyphWidth;
  }
}

}  // namespace triptych::live
