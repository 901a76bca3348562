#include "harness/formats/images/numbered_name.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <set>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

using Names = std::vector<NumberedName>;
using Numbers = std::vector<double>;  // one for each name

constexpr const char* kDigits = "0123456789";

// A dash between digits, as in a date, is no sign.
std::size_t start_of_numeral(const std::string& stem, std::size_t from) {
  const std::size_t digit = stem.find_first_of(kDigits, from);
  if (digit == std::string::npos || digit == from) return digit;
  const bool has_sign = stem[digit - 1] == '-' || stem[digit - 1] == '+';
  return has_sign && (from == 0 || digit > from + 1) ? digit - 1 : digit;
}

std::size_t end_of_numeral(const std::string& stem, std::size_t start) {
  const auto end_of_digits = [&](std::size_t from) {
    return std::min(stem.find_first_not_of(kDigits, from), stem.size());
  };
  const std::size_t end = end_of_digits(start + 1);
  const bool has_fraction = stem[end] == '.' && end_of_digits(end + 1) > end + 1;
  return has_fraction ? end_of_digits(end + 1) : end;
}

std::string escaped(const std::string& text) {
  std::string pattern;
  for (const char letter : text) {
    if (contains(std::string_view("*?[\\"), letter)) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

// The name, with `wildcards` in the places where they are not empty.
std::string with_wildcards(const NumberedName& name, const std::vector<std::string>& wildcards) {
  std::string pattern;
  for (std::size_t place = 0; place < name.numerals.size(); ++place) {
    pattern += escaped(name.texts[place]);
    pattern += wildcards[place].empty() ? name.numerals[place] : wildcards[place];
  }
  return pattern + escaped(name.texts.back());
}

std::vector<std::size_t> varying_places(const Names& names) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < names.front().numerals.size(); ++place) {
    const auto differs = [&](const NumberedName& name) {
      return name.numerals[place] != names.front().numerals[place];
    };
    if (std::ranges::any_of(names, differs)) places.push_back(place);
  }
  return places;
}

bool all_have_a_dash(const Names& names, std::size_t place) {
  return std::ranges::all_of(
      names, [&](const NumberedName& name) { return name.numerals[place].starts_with('-'); });
}

// In scan1.9 and scan1.10 the point is a separator. Returns the numbers after it, or none if they
// do not look like a counter.
Numbers counts_after_point(const Names& names, std::size_t place) {
  const std::string& first = names.front().numerals[place];
  const std::string prefix = first.substr(0, first.find('.')) + '.';
  Numbers counts;
  for (const NumberedName& name : names) {
    if (!name.numerals[place].starts_with(prefix)) return {};
    counts.push_back(parse_number(name.numerals[place].substr(prefix.size())));
  }
  const auto [smallest, largest] = std::ranges::minmax(counts);
  return largest - smallest < 2.0 * std::ssize(names) ? counts : Numbers{};
}

// A dash that every name has only separates, as in p-1.
Numbers numbers_at(const Names& names, std::size_t place) {
  Numbers numbers = counts_after_point(names, place);
  if (!numbers.empty()) return numbers;
  const double sign = all_have_a_dash(names, place) ? -1 : 1;
  for (const NumberedName& name : names)
    numbers.push_back(sign * parse_number(name.numerals[place]));
  return numbers;
}

Numbers steps_between(Numbers numbers) {
  std::ranges::sort(numbers);
  std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
  numbers.erase(numbers.begin());
  return numbers;
}

class Ordering {
 public:
  Ordering(Names& names, Path folder)
      : names_(names), folder_(std::move(folder)), varying_(varying_places(names)) {}

  void sort(const SeriesChoices& choices) {
    if (varying_.empty()) throw same_number(0);
    counter_ = *std::ranges::max_element(varying_, {}, std::bind_front(&Ordering::merit, this));
    const Numbers numbers = numbers_at(names_, counter_);
    std::vector<std::size_t> order(names_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return numbers[index]; });
    Names sorted;
    for (const std::size_t index : order) sorted.push_back(names_[index]);
    names_ = std::move(sorted);

    const Numbers steps = steps_between(numbers);
    const auto twin = std::ranges::find(steps, 0);
    if (varying_.size() > 1 && (twin != steps.end() || has_second_axis())) throw several_numbers();
    if (twin != steps.end()) throw same_number(twin - steps.begin());
    if (!choices.dash_is_text) refuse_unclear_dash(std::ranges::min(numbers));
    if (!choices.may_have_gaps) refuse_gap(steps);
  }

 private:
  // Ranks the candidates for the counter: by distinct values, and then by steps of 1.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> merit(std::size_t place) const {
    const Numbers steps = steps_between(numbers_at(names_, place));
    return {std::ssize(steps) - std::ranges::count(steps, 0), std::ranges::count(steps, 1)};
  }

  // The other numbers may be a time, which rises, or an angle, which differs in each name. If they
  // repeat, they may be channels or positions.
  [[nodiscard]] bool has_second_axis() const {
    std::vector<Numbers> others(names_.size());
    for (const std::size_t place : varying_) {
      if (place == counter_) continue;
      const Numbers numbers = numbers_at(names_, place);
      for (std::size_t i = 0; i < numbers.size(); ++i) others[i].push_back(numbers[i]);
    }
    const std::set<Numbers> distinct(others.begin(), others.end());
    return !std::ranges::is_sorted(others) && 2 * distinct.size() <= others.size();
  }

  // In p_-8 the dash follows a separator, and so may be a minus sign, unless there is a -0.
  void refuse_unclear_dash(double smallest) const {
    const std::string& before = names_.front().texts[counter_];
    const bool after_letter = !before.empty() && !contains(std::string_view("_ =("), before.back());
    if (after_letter || smallest == 0 || !all_have_a_dash(names_, counter_)) return;
    throw bad_input(fmt::format(
        "the order is in doubt, since the dash in {} may be a minus sign. If it is none, give "
        "'{}'; if it is, number the files from 0",
        names_.front().name(), pattern_with("-*")));
  }

  // Uneven steps suggest angles or times. But if most steps equal the smallest, and the others are
  // multiples of it, files are missing.
  void refuse_gap(const Numbers& steps) const {
    const double smallest = std::ranges::min(steps);
    const auto is_single = [&](double step) { return step < 1.001 * smallest; };
    const auto is_multiple = [&](double step) {
      return std::abs(std::remainder(step, smallest)) < 0.001 * smallest;
    };
    const auto gap = std::ranges::find_if_not(steps, is_single);
    if (gap == steps.end() || !std::ranges::all_of(steps, is_multiple)) return;
    if (2 * std::ranges::count_if(steps, is_single) < std::ssize(steps)) return;
    throw bad_input(fmt::format(
        "its numbers jump from {} to {}, so a file may be missing; to read them as they are, give "
        "'{}'",
        names_[gap - steps.begin()].name(), names_[gap - steps.begin() + 1].name(),
        pattern_with("*[0-9]", "*")));
  }

  [[nodiscard]] Error same_number(std::size_t first) const {
    return bad_input(fmt::format("{} and {} have the same number; remove one", names_[first].name(),
                                 names_[first + 1].name()));
  }

  [[nodiscard]] Error several_numbers() const {
    return bad_input(fmt::format(
        "more than one number varies in its names, from {} to {}; pick one series with a quoted "
        "pattern, such as '{}'",
        names_.front().name(), names_.back().name(), pattern_with("*")));
  }

  [[nodiscard]] std::string pattern_with(const std::string& for_counter,
                                         const std::string& for_others = "") const {
    std::vector<std::string> wildcards(names_.front().numerals.size());
    for (const std::size_t place : varying_) wildcards[place] = for_others;
    wildcards[counter_] = for_counter;
    return folder_ / with_wildcards(names_.front(), wildcards);
  }

  Names& names_;
  Path folder_;
  std::vector<std::size_t> varying_;
  std::size_t counter_ = 0;
};

}  // namespace

NumberedName::NumberedName(Path file) : path(std::move(file)) {
  const std::string stem = path.stem().string();
  std::size_t from = 0;
  for (auto start = start_of_numeral(stem, 0); start != std::string::npos;
       start = start_of_numeral(stem, from)) {
    texts.push_back(stem.substr(from, start - from));
    from = end_of_numeral(stem, start);
    numerals.push_back(stem.substr(start, from - start));
  }
  texts.push_back(stem.substr(from) + path.extension().string());
}

void put_in_order(Names& names, const Path& folder, const SeriesChoices& choices) {
  if (names.size() > 1) Ordering(names, folder).sort(choices);
}

std::string pattern_for(const Names& names) {
  std::vector<std::string> wildcards(names.front().numerals.size());
  for (const std::size_t place : varying_places(names)) {
    const std::size_t length = names.front().numerals[place].size();
    const auto is_as_long = [&](const NumberedName& name) {
      return name.numerals[place].size() == length;
    };
    wildcards[place] = std::ranges::all_of(names, is_as_long) ? std::string(length, '?') : "*";
  }
  return with_wildcards(names.front(), wildcards);
}

}  // namespace triptych
