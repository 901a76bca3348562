#include "harness/io/file_series.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "algorithms/text.hpp"

namespace triptych {
namespace {

// A number in a name, such as -12.5, before it is known what its dash and its point mean.
struct Numeral {
  bool dash = false;
  std::string whole;
  std::string fraction;
};

struct Member {
  Path path;
  std::vector<Numeral> numerals;
  std::vector<double> numbers;

  [[nodiscard]] std::string name() const { return path.filename().string(); }
};

std::string letters_of(const Path& path) {
  std::string letters = to_lower(path.stem().string());
  std::erase_if(letters, [](unsigned char c) { return c < 128 && std::isalpha(c) == 0; });
  return letters;
}

std::vector<Numeral> numerals_of(const Path& path) {
  constexpr const char* kDigits = "0123456789";
  const std::string name = " " + path.stem().string() + " ";
  const auto digits_at = [&](std::size_t at) {
    return name.substr(at, name.find_first_not_of(kDigits, at) - at);
  };
  std::vector<Numeral> numerals;
  for (std::size_t at = name.find_first_of(kDigits); at != std::string::npos;
       at = name.find_first_of(kDigits, at)) {
    Numeral& numeral =
        numerals.emplace_back(Numeral{.dash = name[at - 1] == '-', .whole = digits_at(at)});
    at += numeral.whole.size();
    if (name[at] != '.') continue;
    numeral.fraction = digits_at(++at);
    at += numeral.fraction.size();
  }
  return numerals;
}

// A dash that every name has only separates, as in p-1, and so does a point after a number that
// never changes, as in scan1.10. Otherwise they are a sign and a decimal point.
void read_numbers(std::size_t place, std::vector<Member>& members) {
  std::vector<Numeral> all;
  for (const Member& member : members) {
    if (place < member.numerals.size()) all.push_back(member.numerals[place]);
  }
  const bool has_sign = !std::ranges::all_of(all, &Numeral::dash);
  const bool has_point =
      std::ranges::count(all, all.front().whole, &Numeral::whole) < std::ssize(all);
  for (Member& member : members) {
    if (place >= member.numerals.size()) continue;
    const Numeral& numeral = member.numerals[place];
    const std::string text =
        has_point ? numeral.whole + "." + numeral.fraction + "0" : "0" + numeral.fraction;
    member.numbers.push_back((has_sign && numeral.dash ? -1 : 1) * to_number(text).value_or(0));
  }
}

std::vector<Member> in_order(const std::vector<Path>& paths) {
  std::vector<Member> members;
  std::size_t places = 0;
  for (const Path& path : paths) {
    members.push_back({path, numerals_of(path)});
    places = std::max(places, members.back().numerals.size());
  }
  for (std::size_t place = 0; place < places; ++place) read_numbers(place, members);
  std::ranges::sort(members, {},
                    [](const Member& member) { return std::tie(member.numbers, member.path); });
  return members;
}

FileSeries series_of(const std::vector<Member>& members) {
  FileSeries series;
  for (const Member& member : members) series.paths.push_back(member.path);
  return series;
}

// The largest first. Hidden files are left out.
std::vector<std::vector<Member>> all_series(const Path& where, bool (*is_wanted)(const Path&)) {
  std::error_code error;
  const bool whole_folder = is_directory(where, error);
  const Path parent = where.has_parent_path() ? where.parent_path() : ".";
  const std::string pattern = whole_folder ? "*" : where.filename().string();
  std::map<std::string, std::vector<Path>> by_letters;
  for (const auto& entry :
       std::filesystem::directory_iterator(whole_folder ? where : parent, error)) {
    const bool matches = fnmatch(pattern.c_str(), entry.path().filename().c_str(), FNM_PERIOD) == 0;
    if (matches && is_wanted(entry.path()))
      by_letters[letters_of(entry.path())].push_back(entry.path());
  }
  if (error) throw bad_input(where.string() + ": cannot list the folder: " + error.message());

  std::vector<std::vector<Member>> series;
  for (const auto& [letters, paths] : by_letters) series.push_back(in_order(paths));
  std::ranges::stable_sort(series, std::greater{}, &std::vector<Member>::size);
  return series;
}

// Where most steps from one name to the next are of one size, the first that is not.
std::vector<std::string> warn_of_jump(const std::vector<Member>& members) {
  std::vector<std::string> steps;
  for (std::size_t i = 1; i < members.size(); ++i) {
    const std::vector<double>& before = members[i - 1].numbers;
    const auto [from, to] = std::ranges::mismatch(before, members[i].numbers);
    steps.push_back(from == before.end() ? "" : fmt::format("{:.6g}", *to - *from));
  }
  for (const std::string& usual : steps) {
    if (4 * std::ranges::count(steps, usual) < 3 * std::ssize(steps)) continue;
    const auto jump =
        std::ranges::find_if(steps, [&](const std::string& step) { return step != usual; });
    if (jump == steps.end()) break;
    return {fmt::format("its numbers jump from {} to {}; is a file missing?",
                        members[jump - steps.begin()].name(),
                        members[jump - steps.begin() + 1].name())};
  }
  return {};
}

}  // namespace

std::string FileSeries::summary() const {
  const std::string first = paths.front().filename().string();
  return paths.size() == 1 ? first : first + " to " + paths.back().filename().string();
}

bool names_a_series(const Path& path) {
  std::error_code unknown;
  if (exists(path, unknown)) return is_directory(path, unknown);
  return path.filename().string().find_first_of("*?") != std::string::npos;
}

FileSeries find_series(const Path& folder_or_pattern, bool (*is_wanted)(const Path&)) {
  const std::vector<std::vector<Member>> all = all_series(folder_or_pattern, is_wanted);
  if (all.empty()) return {};
  const std::vector<Member>& main = all.front();
  FileSeries series = series_of(main);
  if (all.size() > 1 && all[1].size() == main.size()) {
    throw bad_input(fmt::format(
        "{}: it has both {} and {}; pick one with a quoted pattern, such as 'folder/a*'",
        folder_or_pattern.string(), series.summary(), series_of(all[1]).summary()));
  }
  if (const auto twin = std::ranges::adjacent_find(main, {}, &Member::numbers);
      twin != main.end()) {
    throw bad_input(fmt::format("{}: {} and {} have the same number", folder_or_pattern.string(),
                                twin->name(), std::next(twin)->name()));
  }

  series.warnings = warn_of_jump(main);
  std::vector<std::string> others;
  for (std::size_t i = 1; i < all.size(); ++i) others.push_back(series_of(all[i]).summary());
  if (!others.empty()) {
    series.warnings.push_back(
        fmt::format("its series is {}, which leaves out {}", series.summary(), join(others, ", ")));
  }
  return series;
}

}  // namespace triptych
