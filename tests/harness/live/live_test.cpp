// The scene and its drawing with no display, and then the window under Xvfb.
#include <thread>

#include "harness/formats/array_file.hpp"
#include "harness/live/view.hpp"
#include "tests/support/support.hpp"

namespace triptych::live {
namespace {

using hologram::Traps;

TEST(Scene, DragsAddsDeepensAndRemoves) {
  Scene scene({{0, 0}, {20, 0}}, 100);
  scene.point_at({21, 1});
  scene.press();
  scene.point_at({1, 90});
  scene.deepen(2);
  scene.release();
  EXPECT_EQ(scene.traps(), (Traps{{0, 0}, {0, 50, 2}}));

  scene.press();  // beyond the field
  scene.point_at({-10, 5});
  scene.press();
  scene.release();
  EXPECT_EQ(scene.traps(), (Traps{{0, 0}, {0, 50, 2}, {-10, 5}}));

  for (const Point place : {Point{0, 0}, Point{30, 30}, Point{0, 49}, Point{-10, 5}}) {
    scene.point_at(place);
    scene.remove();
  }
  EXPECT_EQ(scene.table(), "x,y,z,power\n-10,5,0,1\n");
}

class Headless : public testing::Test {
 protected:
  void SetUp() override {
    if (!devices_.has(Backend::gl)) GTEST_SKIP() << devices_.why_not(Backend::gl);
  }

  gl::Device& screen() { return dynamic_cast<gl::Device&>(devices_.get(Backend::gl)); }

  static hologram::Task task() {
    const Settings settings{{"slm", "256x200"}, {"count", "1"}, {"iterations", "5"}};
    return hologram::resolve(settings, {});
  }

  static void settle(Studio& studio, const Traps& traps, const Choice& choice) {
    while (studio.advance(traps, choice) || !studio.is_at_rest()) std::this_thread::yield();
  }

  // The red of what `draw` leaves on a screen, from 0 to 255 and with the top row first.
  std::vector<float> photograph(const Extent& size, const std::function<void()>& draw) {
    const gl::Texture film(screen(), gl::Texture::Shape::layers, size, 1, "the film");
    gl::FramebufferName framebuffer;
    glCreateFramebuffers(1, framebuffer.receive());
    glNamedFramebufferTextureLayer(framebuffer.get(), GL_COLOR_ATTACHMENT0, film.name(), 0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.get());
    draw();
    std::vector<float> reds(size.count());
    film.download(reds);
    std::vector<float> levels;
    for (std::int64_t y = size.y - 1; y >= 0; --y) {
      for (std::int64_t x = 0; x < size.x; ++x)
        levels.push_back(std::round(255 * reds[y * size.x + x]));
    }
    return levels;
  }

 private:
  DevicePool devices_;
};

TEST_F(Headless, EveryBackendTakesOverAndSettles) {
  Studio studio(task(), screen(), 0);
  Traps traps{{-20, 3}, {14, 9, 2}};
  Choice choice;
  for (int turn = 0; turn < 4; ++turn) {
    traps.push_back({7.0 * turn, -15.0 - turn * turn});
    choice.backend = studio.maker().backend_after(choice.backend);
    settle(studio, traps, choice);
    EXPECT_GT(studio.observation()->merit.uniformity, 0.97) << to_string(choice.backend);
    EXPECT_THAT(studio.status().front(), testing::StartsWith(to_string(choice.backend)));
  }
}

TEST_F(Headless, TheBareHologramIsPixelForPixel) {
  Studio studio(task(), screen(), 0);
  settle(studio, {{-20, 3}, {14, 9, 2}}, {});
  std::vector<float> phases(256 * 200);
  studio.hologram().download(phases);
  const HologramView view(screen(), {});
  const auto levels =
      photograph({261, 203}, [&] { view.draw_bare(studio.hologram(), {261, 203}); });
  const hologram::LookUpTable lut;
  for (int pixel = 0; pixel < 261 * 203; ++pixel) {
    const int x = pixel % 261 - 2;
    const int y = pixel / 261 - 1;
    const bool inside = x >= 0 && x < 256 && y >= 0 && y < 200;
    ASSERT_EQ(levels[pixel], inside ? lut.grey(phases[y * 256 + x]) : 0) << x << ", " << y;
  }
}

TEST_F(Headless, TheLightIsUnderThePointerThatPlacedItsTrap) {
  const Extent size{2 * Dashboard::kSize.x, 2 * Dashboard::kSize.y + 50};
  Studio studio(task(), screen(), 0);
  Dashboard dashboard(screen(), task());
  const Point place = dashboard.place_at({700, 300}, size);
  const Scene scene({{place.x, place.y}}, task().optics.field());
  settle(studio, scene.traps(), {});
  const auto levels = photograph(size, [&] { dashboard.draw(scene, studio, size); });
  EXPECT_EQ(levels[300 * size.x + 700], 255);
  EXPECT_EQ(levels[700 * size.x + 300], 0);
}

class Window : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    if (!is_installed("xvfb-run") || !is_installed("xdotool"))
      GTEST_SKIP() << "no Xvfb and xdotool";
  }

  // `steps` may `await` a title. The screen's pixels are in Xvfb_screen0.
  static Finished drive(const std::string& flags, const std::string& steps) {
    write_file("steps.sh", "set -e\ntriptych live " + flags + R"( & live=$!
await() { timeout 60 sh -c "until xdotool search --name '$1' >id; do sleep 0.1; done"; }
await efficiency
window=$(cat id)
at() { xdotool mousemove --window "$window" "$1" "$2" sleep 0.1; }
)" + steps + "\nxdotool key Escape\nwait $live\n");
    return shell(R"(xvfb-run -a -s '-screen 0 1100x700x24 -fbdir .' timeout 120 bash steps.sh
status=$?
timeout 10 sh -c 'while test -e Xvfb_screen0; do sleep 0.05; done'
exit $status)");
  }
};

TEST_F(Window, FollowsTheMouseAndTheKeys) {
  write_file("t.csv", "x,y\n0,0\n-36.4,0\n");
  const Finished finished = drive("--traps t.csv --slm 128 --pitch 19 --backend cpu", R"(
xdotool windowfocus "$window"
at 256 256; xdotool mousedown 1; at 300 200; at 384 128; xdotool mouseup 1 click 4 click 4
at 256 384; xdotool click 1; await '3 traps'
at 128 256; xdotool click 3; await '2 traps'
xdotool key m; await 'cpu tuned, SR'
xdotool key b; await '(cuda|gl) tuned, SR.*efficiency')");
  EXPECT_EQ(finished.status, 0) << finished.complaints;
  EXPECT_EQ(finished.output, "x,y,z,power\n36.4,-36.4,0.5,1\n0,36.4,0,1\n");
}

TEST_F(Window, FillsTheModulatorsMonitorWithTheBareHologram) {
  const std::string flags = " --count 3 --method sr --backend cpu";
  ASSERT_EQ(triptych("run hologram --slm 1100x700 -o h.png" + flags).status, 0);
  const Finished finished = drive("--slm-monitor 0" + flags, "cp Xvfb_screen0 screen");
  ASSERT_EQ(finished.status, 0) << finished.complaints;
  const std::vector<float> expected = values_of(read_array("h.png").array);
  const std::string screen = read_file("screen");
  std::vector<float> shown;
  for (std::size_t at = screen.size() - 4 * expected.size(); at < screen.size(); at += 4) {
    shown.push_back(static_cast<unsigned char>(screen[at]));
  }
  EXPECT_TRUE(shown == expected);
}

TEST_F(Window, NamesTheMonitorsThatThereAre) {
  const auto fault = [](const std::string& flags) {
    const Finished finished =
        shell("xvfb-run -a -s '-screen 0 640x480x24' triptych live 2>&1 " + flags);
    EXPECT_EQ(finished.status, 2);
    return finished.output;
  };
  EXPECT_THAT(fault("--slm-monitor 1"),
              AllOf(HasSubstr("no monitor 1; 0 is"), HasSubstr("640x480")));
  EXPECT_THAT(fault("--slm-monitor 0 --slm 768"), HasSubstr("too few for a modulator of 768x768"));
  EXPECT_THAT(shell("env -u DISPLAY -u WAYLAND_DISPLAY triptych live").complaints,
              HasSubstr("needs a display"));
}

}  // namespace
}  // namespace triptych::live
