#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cases/input_files.hpp"
#include "harness/cli/commands.hpp"
#include "harness/live/monitor.hpp"
#include "harness/live/window.hpp"

namespace triptych {
namespace {

std::optional<int> slm_monitor(const Request& request) {
  const Parameter flag{.name = "slm-monitor", .type = Parameter::Type::integer, .range = {0, 255}};
  if (!request.has(flag.name)) return std::nullopt;
  return static_cast<int>(request.number(flag, 0));
}

// The defaults of the publication's demonstration. The method is always posed as GSW, since a key
// can switch to it at any time.
Settings with_live_defaults(const Settings& given) {
  Settings settings = live::default_settings().with(given).with({{"method", "gsw"}});
  if (given.has("traps") || given.has("count")) return settings;
  return Settings{{"lattice", "4x2"}, {"spacing", given.has("lattice") ? "3" : "12"}}.with(
      settings);
}

hologram::Task pose_task(const Request& request, const Settings& settings,
                         std::optional<int> monitor) {
  InputFiles reader;
  const Inputs files = reader.read(*request.algorithm, settings);
  if (monitor) within("`slm-monitor`", [&] { return live::monitor_size(*monitor); });
  hologram::Task task = monitor ? live::resolve_on_monitor(*monitor, settings, files)
                                : hologram::resolve(settings, files);
  request.console.warn(reader.warnings());
  request.console.warn(task.warnings);
  if (task.frames.size() > 1) request.console.warn("only the first frame's traps are taken");
  return task;
}

int open_live(const Request& request) {
  const Settings given = parse_settings(request.algorithm->parameters, request.settings);
  live::WindowOptions options{.device = request.device(), .slm_monitor = slm_monitor(request)};
  options.warn = [&](const std::string& text) { request.console.warn(text); };
  if (request.has("backend")) options.backend = parse_backend(request.flags.text("backend"));
  if (request.has("variant"))
    options.choice.variant = to_lower(trim(request.flags.text("variant")));
  options.choice.iterates = !given.has("method") || given.text("method") == "gsw";

  const auto library =
      within("live needs a display", [] { return std::make_unique<gl::GlfwLibrary>(); });
  options.task = pose_task(request, with_live_defaults(given), options.slm_monitor);
  live::Scene scene(options.task.frames.front(), options.task.optics.field());
  try {
    live::run_window(options, scene);
  } catch (const Error&) {
    if (scene.traps() != options.task.frames.front()) fmt::print("{}", scene.table());
    throw;
  }
  fmt::print("{}", scene.table());
  return kExitDone;
}

}  // namespace

Command live_command() {
  return {.name = "live",
          .summary = "Drag optical traps in a window, and print their table",
          .algorithm = "hologram",
          .takes = Command::Takes::problem,
          .defaults =
              with_live_defaults({}).with({{"spacing", "3 µm if `lattice` is given, or else 12"}}),
          .flags = {{"slm-monitor", "N",
                     "Put the bare hologram on this monitor, from 0, pixel for pixel"},
                    backend_flag(),
                    variant_flag(),
                    device_flag()},
          .run = open_live};
}

}  // namespace triptych
