// What is to be registered, from the settings and files that the user gave.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/options.hpp"
#include "algorithms/morphon/problem/portable/grey_range.hpp"
#include "algorithms/morphon/problem/pose.hpp"

namespace triptych::morphon {

struct Task {
  Settings settings;
  Options options;
  Layout layout;  // of the fixed image, which may have an axis of length 1 that the options lack
  bool synthetic = false;
  std::vector<std::string> warnings;
  std::vector<std::string> findings;
  GridMap to_moving;
  std::shared_ptr<const Pair> files;  // null if synthetic
  std::optional<Similarity> pose;     // of files that lie beyond the Morphon's reach
  std::shared_ptr<const Pair> posed;  // the files, with the moving one in that pose
  GreyRange grey_range{0, 0};         // of the moving image

  // The prepared files, or else the synthetic images among the inputs.
  [[nodiscard]] std::shared_ptr<const Pair> pair(const Inputs& inputs) const;

  [[nodiscard]] FieldView view(ArrayView<const float> field) const {
    return {layout.extent(), static_cast<int>(layout.shape.size()), field.data()};
  }
};

std::vector<Parameter> parameters();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

// The part of resolve() that depends on the images' values: their masks and their pose.
void prepare_files(Task& task, const Inputs& files);

}  // namespace triptych::morphon
