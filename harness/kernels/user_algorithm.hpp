// Algorithms from users' files. Loading reads and checks those files, and compiles nothing.
//
//   std::vector<Algorithm> algorithms = all_algorithms();
//   const Algorithm& mine = add_user_algorithm({"raycast", {"mine.cu"}}, algorithms);
//   Runner(algorithms, options).verify({mine.name});
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/kernels/definition.hpp"

namespace triptych {

// One of `built_in` with the definition's kernels, or else its problem file's algorithm. Throws
// `bad_input`.
Algorithm load_user_algorithm(Definition definition, const std::vector<Algorithm>& built_in);

// Loads it into `algorithms`, in place of the one that it extends.
const Algorithm& add_user_algorithm(const Definition& definition,
                                    std::vector<Algorithm>& algorithms);

// Throws `bad_input`, and lists those that have one, unless the algorithm has a contract.
void require_contract(const Algorithm& algorithm, const std::vector<Algorithm>& built_in);

// The user's files that the algorithm was made from.
std::vector<Path> user_files_of(const Algorithm& algorithm);

}  // namespace triptych
