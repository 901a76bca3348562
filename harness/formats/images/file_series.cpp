#include "harness/formats/images/file_series.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "backends/support/text.hpp"
#include "harness/formats/images/numbered_name.hpp"
#include "harness/formats/images/png.hpp"
#include "harness/formats/images/tiff.hpp"

namespace triptych {
namespace {

// Files whose names differ only in their numbers.
using Series = std::vector<NumberedName>;

bool matches(const std::string& pattern, const Path& path) {
  return fnmatch(pattern.c_str(), path.filename().c_str(), FNM_PERIOD) == 0;
}

// A key that is equal for all members of a series. TIFFs sort first.
std::vector<std::string> series_key(const NumberedName& name) {
  std::vector<std::string> key{is_tiff(name.path) ? "" : "png"};
  for (const std::string& text : name.texts) key.push_back(to_lower(text));
  key.back().resize(key.back().size() - extension_of(name.path).size());
  return key;
}

// The largest first. Hidden files are left out.
std::vector<Series> list_series(const Path& folder, const std::string& pattern) {
  std::error_code error;
  std::vector<Path> paths;
  for (const Path& path :
       std::filesystem::directory_iterator(folder.empty() ? "." : folder, error)) {
    if (matches(pattern, path) && (is_tiff(path) || is_png(path))) paths.push_back(path);
    require_few_enough_files(std::ssize(paths));
  }
  if (error) throw bad_input("cannot list the folder: " + error.message());
  if (paths.empty()) throw bad_input("there are no .tif or .png files");
  std::ranges::sort(paths);

  std::map<std::vector<std::string>, Series> by_key;
  for (const Path& path : paths) {
    const NumberedName name(path);
    by_key[series_key(name)].push_back(name);
  }
  std::vector<Series> all;
  for (auto& [key, series] : by_key) all.push_back(std::move(series));
  std::ranges::stable_sort(all, std::greater{}, &Series::size);
  return all;
}

std::vector<std::string> words_in_name(const NumberedName& name) {
  std::string stem = to_lower(name.path.stem().string());
  const auto is_no_letter = [](unsigned char letter) {
    return letter < 128 && std::isalpha(letter) == 0;
  };
  std::ranges::replace_if(stem, is_no_letter, ' ');
  return split_words(stem);
}

// Whether the name is one that scanners give to flat and dark fields.
bool is_named_as_field(const NumberedName& name) {
  constexpr std::array kStarts{"flat", "dark", "white", "bright", "background", "openbeam"};
  constexpr std::array kWords{"ff", "df",  "ob",     "di",   "io",
                              "bg", "ref", "refhst", "gain", "offset"};
  return std::ranges::any_of(words_in_name(name), [&](const std::string& word) {
    const auto is_start = [&](const char* start) { return word.starts_with(start); };
    return contains(kWords, word) || std::ranges::any_of(kStarts, is_start);
  });
}

// Whether `other` is clearly neither an alternative to `main` nor a part of it.
bool is_unrelated(const Series& main, const Series& other) {
  const NumberedName& name = other.front();
  if (is_png(name.path) && is_tiff(main.front().path)) return true;  // They are previews.
  if (main.size() == 1 || is_named_as_field(main.front())) return false;
  const bool stands_alone =
      name.numerals.empty() && words_in_name(name) != words_in_name(main.front());
  return stands_alone || is_named_as_field(name);
}

std::string describe_series(const Series& series) {
  if (series.size() == 1) return series.front().name();
  return fmt::format("{} files {}", series.size(), pattern_for(series));
}

// Throws if `other` could be the intended series, as flats or darks could if they are as many.
void refuse_rival(const Series& main, const Series& other, const Path& folder) {
  const bool is_smaller = other.size() < main.size() || is_png(other.front().path);
  if (is_smaller && is_unrelated(main, other)) return;
  const Series& likely = is_named_as_field(main.front()) && other.size() > 1 ? other : main;
  const std::string pattern = pattern_for(likely);
  const bool settles = !matches(pattern, (&likely == &main ? other : main).front().path);
  throw bad_input(
      fmt::format("it has both {} and {}; {}", describe_series(main), describe_series(other),
                  settles ? fmt::format("pick one series with a quoted pattern, such as '{}'",
                                        (folder / pattern).string())
                          : "move what does not belong to the series elsewhere"));
}

FileSeries pick_series(const Path& folder, const std::string& pattern) {
  std::vector<Series> all = list_series(folder, pattern);
  Series& main = all.front();
  std::vector<std::string> left_out;
  for (const Series& other : std::span(all).subspan(1)) {
    refuse_rival(main, other, folder);
    left_out.push_back(describe_series(other));
  }
  const bool spells_dash =
      pattern.find("-*") != std::string::npos || pattern.find("-?") != std::string::npos;
  put_in_order(main, folder,
               {.may_have_gaps = contains(pattern, '['), .dash_is_text = spells_dash});

  FileSeries series;
  for (const NumberedName& name : main) series.paths.push_back(name.path);
  if (!left_out.empty()) {
    series.warnings.push_back(fmt::format("its series is {}, which leaves out {}", series.summary(),
                                          join(left_out, ", ")));
  }
  return series;
}

}  // namespace

std::string FileSeries::summary() const {
  const std::string first = paths.front().filename().string();
  return paths.size() == 1 ? first : first + " to " + paths.back().filename().string();
}

bool names_a_series(const Path& path) {
  std::error_code unknown;
  if (exists(path, unknown)) return is_directory(path, unknown);
  return path.filename().string().find_first_of("*?[") != std::string::npos;
}

FileSeries find_series(const Path& folder_or_pattern) {
  return within(folder_or_pattern.string(), [&] {
    std::error_code unknown;
    if (is_directory(folder_or_pattern, unknown)) return pick_series(folder_or_pattern, "*");
    return pick_series(folder_or_pattern.parent_path(), folder_or_pattern.filename());
  });
}

void require_few_enough_files(std::int64_t count) {
  if (count <= kMaxFilesInSeries) return;
  throw bad_input(fmt::format("it has more than {} files, the limit", kMaxFilesInSeries));
}

}  // namespace triptych
