// The commands, which are defined under commands/.
#pragma once

#include "harness/cli/request.hpp"

namespace triptych {

Command devices_command();
Command list_command();
Command info_command();
Command new_command();
Command run_command();
Command verify_command();
Command sweep_command();
Command reproduce_command();
Command tune_command();
Command report_command();
Command compare_command();
Command bench_command();
Command live_command();

}  // namespace triptych
