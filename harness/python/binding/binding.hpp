// What the parts of the module `triptych._core` share. The package beside it is what users call.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <stop_token>

#include "harness/cases/input_files.hpp"

namespace triptych::python {

namespace nb = nanobind;

// Arrays cross over through DLPack, as contiguous float32 or complex64. An input on the host may
// also be uint16.
using InputArray = nb::ndarray<nb::ro, nb::c_contig>;
using OutputArray = nb::ndarray<nb::c_contig>;
// With the type that the caller had it in, and its spacing, slowest axis first.
using Image = std::tuple<InputArray, std::string, std::vector<double>>;
using Table = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
// A header line, and the rows under it.
using NamedTable = std::pair<std::string, Table>;
// Text is a table with a header.
using Input = std::variant<Table, Image, NamedTable, std::string>;
using InputsByName = std::map<std::string, Input>;

// The result borrows the images' values.
SuppliedInputs::mapped_type to_supplied(const Input& input);
SuppliedInputs to_supplied(const InputsByName& inputs);
ArrayView<float> view_of(const OutputArray& array);
Settings to_settings(const Settings::Values& values);

// Null is a request that is never stopped.
inline std::stop_token token_of(const std::stop_source* stop) {
  return stop != nullptr ? stop->get_token() : std::stop_token();
}

// Respells the settings in a message as keywords: `offset-u=2` becomes `offset_u=2`.
std::string with_keywords(const std::string& message);
// A message or a cell may quote any bytes from a file.
inline nb::str to_text(const std::string& bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

const std::vector<Algorithm>& catalogue();

void bind_declarations(nb::module_& module);
void bind_plan(nb::module_& module);
void bind_testbed(nb::module_& module);
void bind_modulator(nb::module_& module);

}  // namespace triptych::python
