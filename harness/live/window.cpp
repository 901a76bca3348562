#include "harness/live/window.hpp"

#include <fmt/core.h>

#include <csignal>

#include "backends/gl/context/glfw.hpp"
#include "backends/support/text.hpp"
#include "harness/live/view.hpp"

namespace triptych::live {
namespace {

constexpr double kDepthPerNotch = 0.25;

volatile std::sig_atomic_t interrupted = 0;

void close_on_signals() {
  for (const int signal : {SIGINT, SIGTERM}) {
    static_cast<void>(std::signal(signal, [](int /*signal*/) { interrupted = 1; }));
  }
}

GLFWmonitor* find_monitor(int index) {
  int count = 0;
  GLFWmonitor* const* monitors = glfwGetMonitors(&count);
  if (index < count) return monitors[index];
  std::vector<std::string> listed;
  for (int each = 0; each < count; ++each) {
    const Extent size = monitor_size(each);
    listed.push_back(
        fmt::format("{} is {}, {}x{}", each, glfwGetMonitorName(monitors[each]), size.x, size.y));
  }
  throw bad_input(fmt::format("`slm-monitor`: there is no monitor {}; {}", index,
                              listed.empty() ? "none is connected" : join(listed, "; ")));
}

const GLFWvidmode& video_mode(int monitor) {
  const GLFWvidmode* mode = glfwGetVideoMode(find_monitor(monitor));
  if (mode == nullptr) throw gl::last_glfw_error("tell a monitor's size");
  return *mode;
}

// glfwGetWindowSize or glfwGetFramebufferSize, which differ on a scaled display.
Extent size_by(void (*query)(GLFWwindow*, int*, int*), const gl::GlfwWindow& window) {
  int width = 0;
  int height = 0;
  query(window.get(), &width, &height);
  return {std::max(width, 1), std::max(height, 1)};
}

// The bare hologram, in a context of its own that sees the main one's textures.
class ModulatorWindow final : public Interface {
 public:
  ModulatorWindow(int monitor, GLFWwindow* main, gl::Device& device,
                  const hologram::LookUpTable& lut)
      : main_(main) {
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_CENTER_CURSOR, GLFW_FALSE);
    // GLFW would otherwise switch the monitor to its highest rate.
    glfwWindowHint(GLFW_REFRESH_RATE, video_mode(monitor).refreshRate);
    window_ = gl::open_glfw_window(monitor_size(monitor), "Triptych's modulator",
                                   find_monitor(monitor), main);
    glfwSetInputMode(handle(), GLFW_CURSOR, GLFW_CURSOR_HIDDEN);
    in_own_context([&] {
      glfwSwapInterval(1);
      view_ = std::make_unique<HologramView>(device, lut);
    });
  }
  ~ModulatorWindow() override {
    in_own_context([&] { view_.reset(); });
  }

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }

  void show(const gl::Texture& phases) {
    const Extent screen = size_by(glfwGetFramebufferSize, window_);
    if (!phases.extent().fits_in(screen)) {
      throw unsupported(
          fmt::format("the modulator's window got only {}x{} pixels", screen.x, screen.y));
    }
    in_own_context([&] {
      view_->draw_bare(phases, screen);
      glfwSwapBuffers(handle());
      glFinish();  // The next hologram overwrites the texture.
    });
  }

 private:
  void in_own_context(const auto& work) {
    glfwMakeContextCurrent(handle());
    work();
    glfwMakeContextCurrent(main_);
  }

  GLFWwindow* main_;
  gl::GlfwWindow window_;
  std::unique_ptr<HologramView> view_;
};

class WindowContext final : public gl::Context {
 public:
  explicit WindowContext(const gl::GlfwWindow& window) { glfwMakeContextCurrent(window.get()); }
  [[nodiscard]] const char* platform() const override { return "GLFW"; }
};

class LiveWindow final : public Interface {
 public:
  LiveWindow(const WindowOptions& options, Scene& scene)
      : window_(gl::open_glfw_window(Dashboard::kSize, "Triptych")),
        screen_(gl::open_device(std::make_unique<WindowContext>(window_), options.device)),
        scene_(scene),
        studio_(options.task, *screen_, options.device),
        dashboard_(*screen_, options.task),
        choice_(options.choice),
        warn_(options.warn) {
    choice_.backend = options.backend ? *options.backend : fastest_backend();
    studio_.advance(scene_.traps(), choice_);
    working_choice_ = choice_;
    if (options.slm_monitor) {
      modulator_.emplace(*options.slm_monitor, window_.get(), *screen_, options.task.lut);
      listen_to_keys(modulator_->handle());
    }
    glfwSwapInterval(modulator_ ? 0 : 1);  // Two monitors to wait for would halve the rate.
    listen_to_keys(window_.get());
    listen_to_mouse();
  }

  void run() {
    constexpr double kBusySeconds = 0.01;
    constexpr double kIdleSeconds = 0.2;
    close_on_signals();
    while (glfwWindowShouldClose(window_.get()) == GLFW_FALSE && interrupted == 0) {
      const bool news = advance();
      if (news || std::exchange(touched_, false)) draw();
      if (news) {
        glfwPollEvents();
      } else {
        glfwWaitEventsTimeout(studio_.is_at_rest() ? kIdleSeconds : kBusySeconds);
      }
    }
  }

 private:
  // Returns the window's owner, and marks it for redrawing.
  static LiveWindow& touch(GLFWwindow* window) {
    auto& self = *static_cast<LiveWindow*>(glfwGetWindowUserPointer(window));
    self.touched_ = true;
    return self;
  }

  Backend fastest_backend() {
    const Backend next = studio_.backend_after(Backend::cpu);
    return next == Backend::gl && screen_->info().software ? Backend::cpu : next;
  }

  void listen_to_keys(GLFWwindow* window) {
    glfwSetWindowUserPointer(window, this);
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* source) { touch(source); });
    glfwSetCharCallback(window,
                        [](GLFWwindow* source, unsigned letter) { touch(source).type(letter); });
    glfwSetKeyCallback(window,
                       [](GLFWwindow* source, int key, int /*code*/, int action, int /*mods*/) {
                         if (action == GLFW_PRESS) touch(source).press_key(key);
                       });
  }

  void listen_to_mouse() {
    glfwSetCursorPosCallback(
        window_.get(), [](GLFWwindow* source, double x, double y) { touch(source).move({x, y}); });
    glfwSetMouseButtonCallback(window_.get(),
                               [](GLFWwindow* source, int button, int action, int /*mods*/) {
                                 touch(source).click(button, action == GLFW_PRESS);
                               });
    glfwSetScrollCallback(window_.get(), [](GLFWwindow* source, double /*across*/, double notches) {
      touch(source).scene_.deepen(kDepthPerNotch * notches);
    });
  }

  void move(Point pixel) {
    scene_.point_at(dashboard_.place_at(pixel, size_by(glfwGetWindowSize, window_)));
  }

  void click(int button, bool down) {
    if (button == GLFW_MOUSE_BUTTON_LEFT) down ? scene_.press() : scene_.release();
    if (button == GLFW_MOUSE_BUTTON_RIGHT && down) scene_.remove();
  }

  // Letters, unlike keys, follow the keyboard's layout.
  void type(unsigned letter) {
    if (letter == 'b' || letter == 'B') {
      choice_.backend = studio_.backend_after(choice_.backend);
      choice_.variant = "tuned";
    }
    if (letter == 'm' || letter == 'M') choice_.iterates = !choice_.iterates;
    if (letter == 'h' || letter == 'H') choice_.through_host = !choice_.through_host;
  }

  void press_key(int key) {
    if (key == GLFW_KEY_DELETE || key == GLFW_KEY_BACKSPACE) scene_.remove();
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window_.get(), GLFW_TRUE);
  }

  // A backend that cannot take the traps must not close a window that may be holding beads.
  bool advance() {
    try {
      const bool news = studio_.advance(scene_.traps(), choice_);
      working_choice_ = choice_;
      return news;
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::unsupported || choice_ == working_choice_) throw;
      warn_(error.what());
      choice_ = working_choice_;
      return false;
    }
  }

  void draw() {
    if (modulator_) modulator_->show(studio_.hologram());
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    dashboard_.draw(scene_, studio_, size_by(glfwGetFramebufferSize, window_));
    glfwSwapBuffers(window_.get());
    glfwSetWindowTitle(window_.get(), ("Triptych: " + join(studio_.status(), "; ")).c_str());
  }

  gl::GlfwWindow window_;
  std::unique_ptr<gl::Device> screen_;
  Scene& scene_;
  Studio studio_;
  Dashboard dashboard_;
  std::optional<ModulatorWindow> modulator_;
  Choice choice_;
  Choice working_choice_;
  std::function<void(const std::string&)> warn_;
  bool touched_ = true;
};

}  // namespace

Extent monitor_size(int monitor) {
  const GLFWvidmode& mode = video_mode(monitor);
  return {mode.width, mode.height};
}

void run_window(const WindowOptions& options, Scene& scene) {
  LiveWindow(options, scene).run();
}

}  // namespace triptych::live
