// Which cases are sampled together, in interleaved rounds.
#pragma once

#include <vector>

#include "harness/results/ledger.hpp"

namespace triptych {

// Indices into the list of pending entries.
using Group = std::vector<std::size_t>;

// A study's cases share a group if a table or a claim compares them, and the groups that claims
// need come first. A sweep's cases share one with their neighbours. Groups are kept small, since a
// case is stored only once it has three rounds.
std::vector<Group> group_rivals(const std::vector<Ledger::Entry>& pending,
                                const std::vector<Plan>& plans);

}  // namespace triptych
