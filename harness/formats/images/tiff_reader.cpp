#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <mutex>

#include "backends/support/parallel.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/binary/colour.hpp"
#include "harness/formats/images/tiff.hpp"
#include "harness/formats/images/tiff_description.hpp"
#include "harness/formats/images/tiff_page.hpp"

namespace triptych {
namespace {

// A page's tags end with the offset of the next page. If that offset is truncated, libtiff silently
// treats the page as the last.
void require_whole_tags(const TiffHandle& tiff) {
  const bool big = TIFFIsBigTIFF(tiff.get()) != 0;
  const SampleType count_type{'u', big ? 8 : 2, TIFFIsBigEndian(tiff.get()) != 0};
  InputFile file(tiff.path());
  file.skip(static_cast<std::int64_t>(TIFFCurrentDirOffset(tiff.get())));
  std::array<double, 1> tags{};
  read_samples<double>([&](std::span<std::byte> bytes) { file.read(bytes); }, count_type, tags);
  const double needed = big ? 20 * tags[0] + 8 : 12 * tags[0] + 4;
  if (needed > static_cast<double>(file.bytes_left()))
    throw bad_input(tiff.path().string() + ": the file ends too early");
}

// Visits every page except thumbnails.
void for_each_page(const TiffHandle& tiff, const std::function<void(const TiffPage&)>& visit) {
  do {
    if (TIFFLastDirectory(tiff.get()) != 0) require_whole_tags(tiff);
    const bool reduced =
        (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    if (!reduced) visit(describe_page(tiff));
  } while (TIFFReadDirectory(tiff.get()) == 1);
  tiff.require(!tiff.has_error());
}

TiffDescription description_of(const TiffHandle& tiff) {
  const char* text = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
  const TiffPage page = describe_page(tiff);
  return within(tiff.path().string(), [&] {
    return parse_tiff_description(text == nullptr ? "" : text,
                                  {.shape = {page.size.y, page.size.x, page.channels}});
  });
}

// More than one for ImageJ's large stacks, whose other pages follow the first without tags.
std::int64_t pages_per_entry(const TiffHandle& tiff, const TiffDescription& description) {
  if (description.imagej_images <= 1 || TIFFLastDirectory(tiff.get()) == 0) return 1;
  if (TIFFIsTiled(tiff.get()) != 0) return 1;
  if (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE) return 1;
  if (describe_page(tiff).channels == 1) return description.imagej_images;
  throw bad_input(tiff.path().string() + ": it is a large stack in colour; save it as grey pages");
}

// ImageJ's colour map is only for show, and its values are the measurements.
Palette palette_to_apply(const TiffHandle& tiff, const TiffPage& page,
                         const TiffDescription& description) {
  return description.is_from_imagej ? Palette{} : palette_of(tiff, page);
}

// Turns a page's samples into the values that they stand for.
void interpret(const TiffHandle& tiff, const TiffPage& page, const TiffDescription& description,
               std::span<float> samples) {
  if (const Palette palette = palette_to_apply(tiff, page, description); !palette.greys.empty()) {
    for (float& sample : samples) sample = palette.greys.at(static_cast<std::size_t>(sample));
  }
  description.calibration.apply(samples);
}

// A long stack may be split into files of any length. But where most files have one page, a file
// with another number would shift every later image.
void require_one_page_each(const std::vector<Path>& paths, const std::vector<std::int64_t>& pages) {
  if (2 * std::ranges::count(pages, 1) <= std::ssize(pages)) return;
  for (std::size_t file = 0; file < paths.size(); ++file) {
    if (pages[file] == 1) continue;
    throw bad_input(fmt::format("{}: it has {} pages, but most files of its series have one",
                                paths[file].string(), pages[file]));
  }
}

// The pages of some files, which are all alike.
class TiffStack {
 public:
  explicit TiffStack(std::vector<Path> paths) : paths_(std::move(paths)) {
    std::vector<std::int64_t> pages_in_files;
    for (const Path& path : paths_) {
      const std::int64_t before = page_count();
      add_pages(TiffHandle(path));
      pages_in_files.push_back(page_count() - before);
    }
    if (entries_.empty()) throw bad_input(paths_.front().string() + ": it has only thumbnails");
    require_one_page_each(paths_, pages_in_files);
  }

  template <class Value>
  void read(std::int64_t first_page, std::span<Value> values) {
    const std::int64_t pixels = page_.size.count();
    for_each_in_parallel(std::ssize(values) / pixels, [&](std::int64_t page) {
      std::unique_ptr<TiffHandle> handle = take_idle_handle();
      read_one(first_page + page, values.subspan(page * pixels, pixels), handle);
      const std::scoped_lock lock(mutex_);
      idle_handles_.push_back(std::move(handle));
    });
  }

  // Whether the pages' samples are their values, with no colours to turn into grey.
  [[nodiscard]] bool is_grey() const { return is_grey_; }

  // The stack's metadata. The caller sets the functions that read.
  [[nodiscard]] SequenceFile describe() const {
    SequenceFile file{.sequence = {.layout = {.shape = {page_count(), page_.size.y, page_.size.x}}},
                      .format = "tiff",
                      .dtype = page_.type.name(),
                      .data_paths = paths_,
                      .warnings = warnings_};
    const auto all_are = [&](const Rescaling& calibration) {
      return std::ranges::count(descriptions_, calibration, &TiffDescription::calibration) ==
             std::ssize(descriptions_);
    };
    if (file.dtype == "uint16" && all_are({.intercept = -32768})) {
      file.dtype = "int16";
    } else {
      file.is_rescaled = !all_are({});
    }
    return file;
  }

 private:
  // What a file lists: a page, or the first of an unlisted stack.
  struct Entry {
    std::size_t file;
    toff_t offset;
    std::int64_t end_page;
  };

  [[nodiscard]] std::int64_t page_count() const {
    return entries_.empty() ? 0 : entries_.back().end_page;
  }

  void add_pages(const TiffHandle& tiff) {
    const std::size_t file = descriptions_.size();
    const TiffDescription& description = descriptions_.emplace_back(description_of(tiff));
    const std::int64_t pages = pages_per_entry(tiff, description);
    for_each_page(tiff, [&](const TiffPage& page) {
      const Palette palette = palette_to_apply(tiff, page, description);
      if (page.channels > 1 || palette.has_colour) add_once<std::string>(warnings_, kColourNote);
      if (page.channels > 1 || !palette.greys.empty()) is_grey_ = false;
      if (entries_.empty()) page_ = page;
      if (page.text() != page_.text()) {
        throw bad_input(fmt::format("{}: a page has {}, but the first of {} has {}",
                                    tiff.path().string(), page.text(), paths_.front().string(),
                                    page_.text()));
      }
      require_may_hold(tiff, page, pages);
      entries_.push_back({file, TIFFCurrentDirOffset(tiff.get()), page_count() + pages});
    });
  }

  // Null if there is none.
  std::unique_ptr<TiffHandle> take_idle_handle() {
    const std::scoped_lock lock(mutex_);
    if (idle_handles_.empty()) return nullptr;
    std::unique_ptr<TiffHandle> handle = std::move(idle_handles_.back());
    idle_handles_.pop_back();
    return handle;
  }

  // Leaves `open` at the page's file.
  template <class Value>
  void read_one(std::int64_t number, std::span<Value> values,
                std::unique_ptr<TiffHandle>& open) const {
    const auto entry = std::ranges::upper_bound(entries_, number, {}, &Entry::end_page);
    const std::int64_t first = entry == entries_.begin() ? 0 : std::prev(entry)->end_page;
    const Path& path = paths_[entry->file];
    if (open == nullptr || open->path() != path) open = std::make_unique<TiffHandle>(path);
    const TiffHandle& tiff = *open;
    if (TIFFCurrentDirOffset(tiff.get()) != entry->offset)
      tiff.require(TIFFSetSubDirectory(tiff.get(), entry->offset) == 1);
    const TiffPage page = describe_page(tiff);
    if (page.text() != page_.text()) throw bad_input(path.string() + ": it has changed");
    if (entry->end_page - first > 1) {
      read_unlisted_page(tiff, page, number - first, values);
    } else {
      read_page(tiff, page, values);
    }
    if constexpr (std::is_same_v<Value, float>)
      interpret(tiff, page, descriptions_[entry->file], values);
  }

  std::vector<Path> paths_;
  std::vector<TiffDescription> descriptions_;  // one for each path
  std::vector<Entry> entries_;
  TiffPage page_;
  bool is_grey_ = true;
  std::vector<std::string> warnings_;
  // Each thread's latest file stays open, since libtiff walks all its pages at the first jump to
  // one.
  std::vector<std::unique_ptr<TiffHandle>> idle_handles_;
  std::mutex mutex_;
};

}  // namespace

SequenceFile locate_tiff_pages(const std::vector<Path>& paths) {
  const auto stack = std::make_shared<TiffStack>(paths);
  SequenceFile file = stack->describe();
  file.sequence.read = std::bind_front(&TiffStack::read<float>, stack);
  if (file.dtype == "uint16" && !file.is_rescaled && stack->is_grey())
    file.read_uint16 = std::bind_front(&TiffStack::read<std::uint16_t>, stack);
  return file;
}

SequenceFile locate_tiff(const Path& path) {
  SequenceFile file = locate_tiff_pages({path});
  std::vector<std::int64_t>& shape = file.sequence.layout.shape;
  if (shape.front() == 1) shape.erase(shape.begin());
  return file;
}

}  // namespace triptych
