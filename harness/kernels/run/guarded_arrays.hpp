// A kernel's arrays between guards, which show a write that lands just outside one.
#pragma once

#include "algorithms/common/inputs.hpp"
#include "harness/kernels/run/launcher.hpp"

namespace triptych {

class GuardedArrays {
 public:
  GuardedArrays(std::unique_ptr<Launcher> launcher, std::vector<Argument> arguments);

  [[nodiscard]] Launcher& launcher() const { return *launcher_; }
  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }

  // Poisons the arrays that hold no input, and converts the inputs to their types. `inputs` must
  // live until find_memory_fault().
  void prepare(const Inputs& inputs);
  void upload(std::size_t array) const { launcher_->write(array, 0, input_bytes_[array]); }
  [[nodiscard]] Bytes download(std::size_t array) const;

  // Describes a write outside an array, or a change to an input. Empty if there was none.
  [[nodiscard]] std::string find_memory_fault() const;

 private:
  [[nodiscard]] std::string find_stray_write(std::size_t array) const;
  [[nodiscard]] std::string find_change(std::size_t array) const;

  std::unique_ptr<Launcher> launcher_;
  std::vector<Argument> arguments_;
  std::vector<std::span<const std::byte>> input_bytes_;
  std::vector<Bytes> converted_;
};

}  // namespace triptych
