// Signs that an alignment is not what the user meant.
#pragma once

#include "algorithms/align/task.hpp"

namespace triptych::align {

std::vector<std::string> doubts_about(const Task& task, const Settings& given, const Inputs& files);

}  // namespace triptych::align
