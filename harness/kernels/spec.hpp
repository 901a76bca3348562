// How a kernel file is compiled and launched. A problem file says so under [[kernels]]. The source
// may too, with the same keys in comments:
//
//   // triptych: threads = ["SIZE_X", "ceil(SIZE_Y / ROWS)"]
#pragma once

#include <functional>

#include "harness/cases/axes.hpp"
#include "harness/kernels/expression.hpp"
#include "harness/kernels/source.hpp"
#include "harness/tables/toml_section.hpp"

namespace triptych {

inline constexpr std::array kBlockMacros{"BLOCK_X", "BLOCK_Y", "BLOCK_Z"};

struct LaunchSpec {
  std::string entry;
  std::string place;
  std::vector<Expression> threads;  // x first; none for a thread for each output value
  std::optional<Expression> shared_bytes;
};

struct Define {
  Axis axis;  // the default first
  std::string place;
};

struct KernelSpec {
  std::string name;
  std::shared_ptr<const KernelSource> source;
  std::vector<LaunchSpec> launches;
  std::vector<Define> defines;
  std::vector<Expression> where;
  std::vector<std::string> blocks;  // the default first; none for the usual candidates
  std::vector<std::string> flags;
  std::vector<std::string> textures;
  std::string place;  // where it was declared

  [[nodiscard]] Backend backend() const { return source->backend(); }
  // Those of its launches, and then `where`.
  [[nodiscard]] std::vector<Expression> expressions() const;
  // Whether its code or its expressions may use the macro.
  [[nodiscard]] bool uses(const std::string& macro) const;
  // Replaces any define of that name.
  void set_define(const Define& define);
};

// All of these throw `bad_input`, naming the file and the line.
KernelSpec read_kernel(const Path& source, Definition& definition);
// `section` is one of the [[kernels]] in `file`. Its keys override those in the source.
KernelSpec read_kernel(TomlSection& section, const Path& file, Definition& definition);

// From "UNROLL=1,2,4", where a value may also be a range, FIRST:LAST:STEP.
Define parse_define(const std::string& text);
// The table `defines`, if the section has one.
std::vector<Define> read_defines(TomlSection& section, const Path& file);
// The keys `flags` and `includes`, whose folders are relative to `file`.
std::vector<std::string> read_flags(TomlSection& section);
std::vector<Path> read_includes(TomlSection& section, const Path& file);
// A key with one expression, or a list of them.
std::vector<Expression> read_expressions(TomlSection& section, const std::string& key,
                                         const Path& file);
// "blur/problem.toml: line 12"
std::string place_in(const Path& file, const TomlSection& section, const std::string& key = "");

// Calls `read`, and puts the file in front of any error that starts with a line.
void within_file(const Path& file, const std::function<void()>& read);

// Whether C would take it as a name.
bool is_identifier(const std::string& text);

}  // namespace triptych
