#include "harness/cli/launcher.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstdlib>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

struct Launcher {
  const char* index;
  const char* count;
  const char* local_index;
};

// An mpirun within a Slurm job takes precedence. A batch script has SLURM_PROCID and SLURM_NTASKS
// too, though it is a single process, but only srun sets the step's count.
constexpr std::array<Launcher, 3> kLaunchers{{
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},  // MPICH, MVAPICH and Intel MPI
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
}};

std::optional<int> variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  const double number = to_number(text).value_or(-1);
  if (number < 0 || number > 1e6 || number != std::floor(number)) {
    throw bad_input(fmt::format("the launcher's {} is '{}', which is no count", name, text));
  }
  return static_cast<int>(number);
}

}  // namespace

std::optional<Rank> find_rank() {
  for (const Launcher& launcher : kLaunchers) {
    const std::optional<int> index = variable(launcher.index);
    const std::optional<int> count = variable(launcher.count);
    const std::optional<int> local_index = variable(launcher.local_index);
    if (!index || !count || !local_index) continue;
    if (*index >= *count) {
      throw bad_input(
          fmt::format("the launcher's {} is not below its {}", launcher.index, launcher.count));
    }
    return Rank{*index, *count, *local_index};
  }
  return std::nullopt;
}

}  // namespace triptych
