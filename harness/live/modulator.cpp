#include "harness/live/modulator.hpp"

namespace triptych::live {
namespace {

// Posed with one trap, which stands for those to come.
hologram::Task task_of(const ModulatorOptions& options) {
  SuppliedInputs inputs = options.inputs;
  inputs["traps"] = NumberTable{.shape = {1, 2}, .values = {0, 0}, .names = {"x", "y"}};
  const Settings settings = default_settings().with(with_names_of(inputs, options.settings));
  InputFiles reader;
  hologram::Task task = resolve_on_monitor(options.monitor, settings,
                                           reader.read(hologram::algorithm(), settings, inputs));
  std::ranges::copy(reader.warnings(), std::back_inserter(task.warnings));
  return task;
}

}  // namespace

Modulator::Modulator(const ModulatorOptions& options)
    : library_(within("the modulator's window cannot open",
                      [] { return std::make_unique<gl::GlfwLibrary>(); })),
      task_(task_of(options)),
      window_(open_modulator_window(options.monitor, nullptr)),
      screen_(gl::open_device(std::make_unique<WindowContext>(window_), options.device)),
      maker_(task_, *screen_, options.device),
      view_(*screen_, task_.lut),
      choice_{.backend = options.backend ? *options.backend : maker_.fastest_backend(),
              .variant = options.variant,
              .iterates = task_.recipe.iterations > 0} {
  maker_.prepare(1, choice_);
  glfwSwapInterval(1);
}

std::vector<std::string> Modulator::show(const SuppliedInputs::mapped_type& traps,
                                         const std::stop_token& stop) {
  Inputs inputs;
  std::vector<std::string> warnings =
      take_supplied(hologram::traps_input(), traps, task_.settings, inputs);
  task_.frames = frames_in_file(task_, inputs);
  for (const hologram::Traps& frame : task_.frames) {
    if (stop.stop_requested()) break;
    maker_.make(frame, choice_);
    glfwPollEvents();
    show_bare(maker_.hologram(), view_, window_);
  }
  std::ranges::move(warnings_about_frames(task_), std::back_inserter(warnings));
  return warnings;
}

void Modulator::read(std::span<float> phases) const {
  if (maker_.traps().empty()) throw bad_input("no hologram has been shown yet");
  maker_.hologram().download(phases);
}

}  // namespace triptych::live
