// This process's place among those that mpirun or srun has started.
#pragma once

#include <optional>

namespace triptych {

struct Rank {
  int index = 0;
  int count = 1;
  int local_index = 0;  // on its own machine
};

// From the launcher's variables. Nothing if there is no launcher.
std::optional<Rank> find_rank();

}  // namespace triptych
