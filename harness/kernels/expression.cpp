#include "harness/kernels/expression.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <cmath>
#include <map>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// muparser would take a lone = as an assignment.
bool has_lone_equals_sign(std::string text) {
  for (const char* comparison : {"==", "<=", ">=", "!="}) text = replace_all(text, comparison, "");
  return text.find('=') != std::string::npos;
}

void add_missing_operations(mu::Parser& parser) {
  parser.ClearConst();
  parser.DefineFun("ceil", +[](double x) { return std::ceil(x); });
  parser.DefineFun("floor", +[](double x) { return std::floor(x); });
  parser.DefineOprt("%", +[](double x, double y) { return std::fmod(x, y); }, mu::prMUL_DIV);
  parser.DefineInfixOprt("!", +[](double x) { return x == 0 ? 1.0 : 0.0; });
}

}  // namespace

struct Expression::Parser {
  mu::Parser muparser;
  std::map<std::string, double> variables;
};

Expression::Expression(std::string text, std::string place)
    : text_(std::move(text)), place_(std::move(place)), parser_(std::make_shared<Parser>()) {
  if (has_lone_equals_sign(text_)) throw error("write == to compare");
  mu::Parser& muparser = parser_->muparser;
  try {
    add_missing_operations(muparser);
    muparser.SetExpr(text_);
    for (const auto& [name, unset] : muparser.GetUsedVar()) parser_->variables[name] = 1;
    for (auto& [name, variable] : parser_->variables) muparser.DefineVar(name, &variable);
    muparser.Eval();
  } catch (const mu::ParserError& fault) {
    throw error(fault.GetMsg());
  }
  if (muparser.GetNumResults() != 1) throw error("a comma makes it more than one value");
}

std::vector<std::string> Expression::names() const {
  std::vector<std::string> all;
  for (const auto& [name, variable] : parser_->variables) all.push_back(name);
  return all;
}

void Expression::require_names(const std::vector<std::string>& known) const {
  for (const std::string& name : names()) {
    if (contains(known, name)) continue;
    throw error(known.empty()
                    ? "there is no macro " + name
                    : fmt::format("there is no macro {}; choose from {}", name, join(known, ", ")));
  }
}

double Expression::value(const Settings& macros) const {
  for (auto& [name, variable] : parser_->variables) {
    if (!macros.has(name)) throw error("this problem has no " + name);
    const std::optional<double> number = to_number(macros.text(name));
    if (!number)
      throw error(fmt::format("{} is {}, which is not a number", name, macros.text(name)));
    variable = *number;
  }
  const double result = parser_->muparser.Eval();
  if (std::isfinite(result)) return result;
  throw error(join({"it has no finite value", to_string(macros.only(names()))}, " at "));
}

std::int64_t Expression::count(const Settings& macros, std::int64_t least) const {
  constexpr double kMax = 0x1p48;
  const double result = value(macros);
  const std::string outcome =
      join({"it is " + format_number(result), to_string(macros.only(names()))}, " at ");
  if (result != std::floor(result)) throw error(outcome + "; make it whole with ceil() or floor()");
  if (result < static_cast<double>(least) || result > kMax)
    throw error(fmt::format("{}, and must be from {} to 2^48", outcome, least));
  return static_cast<std::int64_t>(result);
}

Error Expression::error(const std::string& cause) const {
  return bad_input(fmt::format("{}: '{}': {}", place_, text_, cause));
}

}  // namespace triptych
