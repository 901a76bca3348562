// A .cpp kernel, loaded into this process and called.
#include <dlfcn.h>
#include <fmt/core.h>
#include <omp.h>

#include <cfenv>
#include <cstring>

#include "backends/cpu/buffer.hpp"
#include "backends/cpu/device.hpp"
#include "harness/kernels/cpu/stray_threads.hpp"
#include "harness/kernels/run/launcher.hpp"

namespace triptych {
namespace {

// The caller clears the stack, so a function may be given more pointers than it takes.
using Pointers = std::array<void*, kMaxArrays>;

template <std::size_t... kIndex>
[[gnu::no_sanitize("undefined")]] void call_with(void* function, const Pointers& pointers,
                                                 std::index_sequence<kIndex...> /*indices*/) {
  using Function = void (*)(std::tuple_element_t<kIndex, Pointers>...);
  reinterpret_cast<Function>(function)(pointers[kIndex]...);
}

// A kernel may change how its threads round, and -ffast-math does so just by being loaded.
void restore_rounding(int threads) {
#pragma omp parallel num_threads(std::max(threads, cpu::default_threads()))
  std::fesetenv(FE_DFL_ENV);
}

class CpuLauncher final : public Launcher {
 public:
  CpuLauncher(Device& device, const Build& build, const std::vector<Argument>& arguments)
      : arguments_(arguments),
        threads_(build.cpu_threads),
        library_path_(compile_for_cpu(build)),
        library_(dlopen(library_path_.c_str(), RTLD_NOW)) {
    std::fesetenv(FE_DFL_ENV);
    const std::string path = build.source->path();
    if (library_.get() == nullptr)
      throw failure(fmt::format("{} cannot be loaded: {}", path, dlerror()));
    for (const Build::Launch& launch : build.launches) {
      if (entries_.emplace_back(dlsym(library_.get(), launch.entry.c_str())) != nullptr) continue;
      throw failure(
          fmt::format(R"({} has no entry point: extern "C" void {}(...))", path, launch.entry));
    }
    for (const Argument& argument : arguments) {
      cpu::Buffer& buffer = buffers_.emplace_back(
          device, ceil_div(argument.guarded_bytes(), kFloatBytes), "the array " + argument.name);
      pointers_.at(buffers_.size() - 1) =
          std::as_writable_bytes(buffer.values()).data() + kGuardBytes;
    }
    set_own_threads_ =
        reinterpret_cast<void (*)(int)>(dlsym(library_.get(), "omp_set_num_threads"));
    start_openmp_threads();
    strays_ = StrayThreads();
  }

  // A thread that is still there needs its code.
  ~CpuLauncher() override {
    if (strays_.exist()) dlopen(library_path_.c_str(), RTLD_NOW | RTLD_NODELETE);
    restore_rounding(threads_);
  }

  void write(std::size_t array, std::int64_t offset, std::span<const std::byte> bytes) override {
    std::memcpy(start_of(array) + offset, bytes.data(), bytes.size());
  }
  void read(std::size_t array, std::int64_t offset, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), start_of(array) + offset, bytes.size());
  }
  void poison(std::size_t array) override {
    std::memset(start_of(array), 0xff, bytes_of(arguments_[array]));
  }

  void launch() override {
    const int usual_threads = omp_get_max_threads();
    set_threads(threads_);
    for (void* entry : entries_)
      call_with(entry, pointers_, std::make_index_sequence<kMaxArrays>());
    set_threads(usual_threads);
    strays_.wait();
  }

 private:
  [[nodiscard]] std::byte* start_of(std::size_t array) const {
    return static_cast<std::byte*>(pointers_.at(array));
  }

  void start_openmp_threads() const {
#pragma omp parallel num_threads(threads_)
    static_cast<void>(omp_get_thread_num());
  }

  // Another compiler brings its own OpenMP library.
  void set_threads(int count) const {
    omp_set_num_threads(count);
    if (set_own_threads_ != nullptr) set_own_threads_(count);
  }

  std::vector<Argument> arguments_;
  int threads_;
  Path library_path_;
  Owner<void*, dlclose> library_;
  void (*set_own_threads_)(int) = nullptr;
  std::vector<void*> entries_;
  std::vector<cpu::Buffer> buffers_;
  Pointers pointers_{};
  StrayThreads strays_;
};

}  // namespace

std::unique_ptr<Launcher> make_cpu_launcher(Device& device, const Build& build,
                                            const std::vector<Argument>& arguments) {
  return std::make_unique<CpuLauncher>(device, build, arguments);
}

}  // namespace triptych
