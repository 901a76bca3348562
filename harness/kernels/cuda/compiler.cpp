// A .cu kernel, compiled by NVRTC for the GPU at hand.
#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include "backends/cuda/libraries/library.hpp"
#include "backends/support/text.hpp"
#include "harness/kernels/cuda/compiler.hpp"
#include "harness/kernels/run/compile_cache.hpp"

namespace triptych {
namespace {

const cuda::Library& nvrtc() {
  static const cuda::Library library("NVRTC", CUDART_VERSION / 1000);
  return library;
}

#define TRIPTYCH_NVRTC(function) nvrtc().load<decltype(function)>(#function)

void destroy_program(nvrtcProgram program) {
  TRIPTYCH_NVRTC(nvrtcDestroyProgram)(&program);
}

std::vector<std::string> options_for(const Build& build, const std::string& architecture) {
  const Path headers = toolkit_libraries().parent_path() / "include";
  std::vector<std::string> options{"-arch=" + architecture, "-I" + headers.string(),
                                   "-I" + (headers / "cccl").string()};
  const auto sets_standard = [](const std::string& flag) {
    return flag.find("-std") != std::string::npos;
  };
  if (std::ranges::none_of(build.flags, sets_standard)) options.emplace_back("-std=c++20");
  if (launches_from_device(build)) options.emplace_back("-rdc=true");
  options.insert(options.end(), build.flags.begin(), build.flags.end());
  return options;
}

std::string log_of(nvrtcProgram program) {
  std::size_t size = 0;
  TRIPTYCH_NVRTC(nvrtcGetProgramLogSize)(program, &size);
  std::string log(size, '\0');
  TRIPTYCH_NVRTC(nvrtcGetProgramLog)(program, log.data());
  return log.substr(0, log.find('\0'));
}

std::string to_cubin(const Path& path, const std::string& text,
                     const std::vector<std::string>& options) {
  Owner<nvrtcProgram, destroy_program> program;
  if (TRIPTYCH_NVRTC(nvrtcCreateProgram)(program.receive(), text.c_str(), "kernel.cu", 0, nullptr,
                                         nullptr) != NVRTC_SUCCESS) {
    throw failure("NVRTC could not take " + path.string());
  }
  std::vector<const char*> words;
  for (const std::string& option : options) words.push_back(option.c_str());
  if (TRIPTYCH_NVRTC(nvrtcCompileProgram)(program.get(), static_cast<int>(words.size()),
                                          words.data()) != NVRTC_SUCCESS) {
    const std::string log = log_of(program.get());
    if (log.find("uses too much") == std::string::npos) throw compile_error(path, log);
    throw unsupported(fmt::format("{} exceeds a limit of this GPU: {}", path.string(), trim(log)));
  }
  std::size_t size = 0;
  TRIPTYCH_NVRTC(nvrtcGetCUBINSize)(program.get(), &size);
  std::string cubin(size, '\0');
  TRIPTYCH_NVRTC(nvrtcGetCUBIN)(program.get(), cubin.data());
  return cubin;
}

}  // namespace

Path toolkit_libraries() {
  return std::filesystem::canonical(nvrtc().path_of("nvrtcVersion")).parent_path();
}

// NVRTC does not report its patch level, so its file's path and size stand for its version.
Path compile_for_cuda(const Build& build, const std::string& architecture) {
  const Path library = std::filesystem::canonical(nvrtc().path_of("nvrtcVersion"));
  const std::string identity = fmt::format("{} {}", library.string(), file_size(library));
  const std::string text = build.source->text_with(build.macros);
  const std::vector<std::string> options = options_for(build, architecture);
  return compile_once({identity, join(options, " "), text},
                      [&] { return Compiled{to_cubin(build.source->path(), text, options)}; });
}

}  // namespace triptych
