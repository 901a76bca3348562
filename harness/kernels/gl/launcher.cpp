// A .comp kernel's arrays and dispatches.
#include "harness/kernels/run/launcher.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

gl::Texture::Shape gl_shape_of(const Argument& argument) {
  if (argument.is_stack) return gl::Texture::Shape::layers;
  return argument.shape.size() > 2 ? gl::Texture::Shape::volume : gl::Texture::Shape::image;
}

// Drivers report a limit only in the words of their compiler's message.
bool reports_limit(const std::string& message) {
  constexpr std::array kWords{"too much", "too many", "too large", "exceed", "max_compute"};
  const bool is_miscall = message.find("in function call") != std::string::npos ||
                          message.find("constructor") != std::string::npos;
  return !is_miscall && std::ranges::any_of(kWords, [&](const char* words) {
    return to_lower(message).find(words) != std::string::npos;
  });
}

// A shader has one entry point, so each launch compiles it with its own as main().
gl::ComputeProgram compile_shader(const gl::Device& device, const Build& build,
                                  const std::string& entry) {
  Settings macros = build.macros;
  if (entry != "main") macros.set(entry, "main");
  try {
    return gl::ComputeProgram::from_text(device, build.source->path(),
                                         build.source->text_with(macros));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failure) throw;
    const std::string message = build.source->name_files_in(error.what());
    throw reports_limit(message) ? unsupported(message) : failure(message);
  }
}

class GlLauncher final : public Launcher {
 public:
  GlLauncher(gl::Device& device, const Build& build, const std::vector<Argument>& arguments)
      : arguments_(arguments),
        launches_(build.launches),
        asks_lengths_(build.source->text().find(".length(") != std::string::npos) {
    for (const Build::Launch& launch : launches_)
      programs_.push_back(compile_shader(device, build, launch.entry));
    for (std::size_t array = 0; array < arguments.size(); ++array) {
      const Argument& argument = arguments[array];
      const std::string what = "the array " + argument.name;
      if (argument.is_texture) {
        textures_.try_emplace(array, device, gl_shape_of(argument), argument.extent(), 1, what);
        continue;
      }
      gl::require_bindable(device, bound_bytes(argument), what);
      buffers_.try_emplace(array, device,
                           kFloatBytes * ceil_div(argument.guarded_bytes(), kFloatBytes), what);
    }
  }

  void write(std::size_t array, std::int64_t offset, std::span<const std::byte> bytes) override {
    if (arguments_[array].is_texture) {
      textures_.at(array).upload(as_floats(bytes));
    } else {
      buffers_.at(array).upload(bytes, kGuardBytes + offset);
    }
  }

  void read(std::size_t array, std::int64_t offset, std::span<std::byte> bytes) override {
    buffers_.at(array).download(bytes, kGuardBytes + offset);
  }

  // Drivers clear whole words much faster than bytes.
  void poison(std::size_t array) override {
    constexpr GLuint kAllBits = ~0U;
    const std::int64_t bytes = bytes_of(arguments_[array]);
    const std::int64_t in_words = bytes - bytes % kFloatBytes;
    glClearNamedBufferSubData(buffers_.at(array).name(), GL_R32UI, kGuardBytes, in_words,
                              GL_RED_INTEGER, GL_UNSIGNED_INT, &kAllBits);
    write(array, in_words, Bytes(bytes - in_words, std::byte{0xff}));
  }

  void launch() override {
    for (const auto& [array, texture] : textures_) texture.bind_sampler(array);
    for (const auto& [array, buffer] : buffers_) {
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, array, buffer.name(), kGuardBytes,
                        bound_bytes(arguments_[array]));
    }
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      programs_[i].dispatch(launches_[i].threads);
      gl::barrier();
    }
  }

 private:
  // A driver may drop a write past what is bound, so the guard is bound too, unless that would
  // mislead the shader about the array's length.
  [[nodiscard]] std::int64_t bound_bytes(const Argument& argument) const {
    const std::int64_t in_words = kFloatBytes * ceil_div(bytes_of(argument), kFloatBytes);
    return asks_lengths_ ? in_words : in_words + kGuardBytes;
  }

  std::vector<Argument> arguments_;
  std::vector<Build::Launch> launches_;
  bool asks_lengths_;
  std::vector<gl::ComputeProgram> programs_;
  std::map<std::size_t, gl::Buffer<std::byte>> buffers_;
  std::map<std::size_t, gl::Texture> textures_;
};

}  // namespace

std::unique_ptr<Launcher> make_gl_launcher(Device& device, const Build& build,
                                           const std::vector<Argument>& arguments) {
  return std::make_unique<GlLauncher>(dynamic_cast<gl::Device&>(device), build, arguments);
}

}  // namespace triptych
