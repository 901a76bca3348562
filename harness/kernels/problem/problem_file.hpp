// A user's own problem, as its problem.toml declares it. docs/kernels.md describes the keys.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/kernels/spec.hpp"

namespace triptych {

struct ArraySpec {
  KernelArray array;  // without its shape
  std::vector<Expression> shape;
  std::vector<Expression> range;  // of seeded values: the least, and what they stay below
  Path file;                      // in place of seeded values
  Path expected;                  // the right values of a result, if there is no reference
  bool is_texture = false;
  bool is_kept = false;  // The file's values are never halved.
  std::string place;

  [[nodiscard]] bool may_be_texture() const {
    return array.role == KernelArray::Role::input && array.type == ElementType::float32 &&
           shape.size() <= 3;
  }
};

struct ProblemFile {
  Path path;
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;  // the seed last
  std::vector<ArraySpec> arrays;
  std::vector<Settings> examples;

  std::shared_ptr<const KernelSource> reference;  // or null
  std::vector<std::string> reference_flags;
  double tolerance = 0;

  std::string work_unit;
  std::optional<Expression> work;  // the count of result values, unless given
  std::map<Resource, Expression> demands;

  std::vector<KernelSpec> kernels;
};

// Throws `bad_input`, naming the file and the line. It compiles nothing.
ProblemFile read_problem_file(const Path& path, Definition& definition);

}  // namespace triptych
