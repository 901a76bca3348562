#include "harness/io/file_series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "algorithms/text.hpp"

namespace triptych {
namespace {

struct Member {
  std::vector<double> numbers;  // in its name
  Path path;

  bool operator<(const Member& other) const {
    return std::tie(numbers, path) < std::tie(other.numbers, other.path);
  }
};

using Members = std::vector<Member>;

std::string letters_of(const Path& path) {
  std::string letters = to_lower(path.stem().string());
  std::erase_if(letters, [](unsigned char c) { return c < 128 && std::isalpha(c) == 0; });
  return letters;
}

// A point between digits is a decimal one, and a dash is a sign only after an underscore or a
// space.
std::vector<double> numbers_of(const Path& path) {
  constexpr const char* kDigits = "0123456789";
  const std::string name = " " + path.stem().string() + " ";
  std::vector<double> numbers;
  for (std::size_t at = name.find_first_of(kDigits); at != std::string::npos;) {
    std::size_t end = name.find_first_not_of(kDigits, at);
    if (name[end] == '.') end = name.find_first_not_of(kDigits, end + 1);
    const bool negative = name[at - 1] == '-' && (name[at - 2] == '_' || name[at - 2] == ' ');
    numbers.push_back((negative ? -1 : 1) * to_number(name.substr(at, end - at)).value_or(0));
    at = name.find_first_of(kDigits, end);
  }
  return numbers;
}

// The largest first.
std::vector<Members> all_series(const Path& folder, bool (*is_wanted)(const Path&)) {
  std::map<std::string, Members> by_letters;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const Path& path = entry.path();
    if (path.filename().string().starts_with('.') || !is_wanted(path)) continue;
    by_letters[letters_of(path)].push_back({numbers_of(path), path});
  }
  if (error) throw bad_input(folder.string() + ": cannot list this folder: " + error.message());

  std::vector<Members> series;
  for (auto& [letters, members] : by_letters) {
    std::sort(members.begin(), members.end());
    series.push_back(std::move(members));
  }
  std::ranges::stable_sort(series, std::greater{}, &Members::size);
  return series;
}

std::string name_of(const Member& member) {
  return member.path.filename().string();
}

std::string summary_of(const Members& members) {
  if (members.size() == 1) return name_of(members.front());
  return name_of(members.front()) + " to " + name_of(members.back());
}

// Where most numbers rise by 1, the first place where they do not. Otherwise nothing.
std::string first_jump(const Members& members) {
  std::vector<std::string> jumps;
  for (std::size_t i = 1; i < members.size(); ++i) {
    std::vector<double> expected = members[i - 1].numbers;
    if (!expected.empty()) ++expected.back();
    if (members[i].numbers == expected) continue;
    jumps.push_back(fmt::format("its numbers jump from {} to {}; is a file missing?",
                                name_of(members[i - 1]), name_of(members[i])));
  }
  return !jumps.empty() && 4 * jumps.size() < members.size() ? jumps.front() : "";
}

}  // namespace

FileSeries find_series(const Path& folder, bool (*is_wanted)(const Path&)) {
  const std::vector<Members> all = all_series(folder, is_wanted);
  if (all.empty()) return {};
  if (all.size() > 1 && all[0].size() == all[1].size()) {
    throw bad_input(
        fmt::format("{}: it has both {} and {}; give one numbered series a folder of its own",
                    folder.string(), summary_of(all[0]), summary_of(all[1])));
  }
  FileSeries series;
  for (const Member& member : all.front()) series.paths.push_back(member.path);

  std::vector<std::string> others(all.size() - 1);
  std::transform(all.begin() + 1, all.end(), others.begin(), summary_of);
  if (!others.empty()) {
    series.warnings.push_back(
        fmt::format("{} are read, and not {}", summary_of(all.front()), join(others, ", ")));
  }
  if (const std::string jump = first_jump(all.front()); !jump.empty())
    series.warnings.push_back(jump);
  return series;
}

}  // namespace triptych
