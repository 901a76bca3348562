#include "harness/live/window.hpp"

#include <csignal>

#include "backends/support/text.hpp"
#include "harness/live/monitor.hpp"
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

// The bare hologram, in a context of its own that sees the main one's textures.
class ModulatorWindow final : public Interface {
 public:
  ModulatorWindow(int monitor, GLFWwindow* main, gl::Device& device,
                  const hologram::LookUpTable& lut)
      : main_(main), window_(open_modulator_window(monitor, main)) {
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
    in_own_context([&] { show_bare(phases, *view_, window_); });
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
    choice_.backend = options.backend ? *options.backend : studio_.maker().fastest_backend();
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
      choice_.backend = studio_.maker().backend_after(choice_.backend);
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

void run_window(const WindowOptions& options, Scene& scene) {
  LiveWindow(options, scene).run();
}

}  // namespace triptych::live
