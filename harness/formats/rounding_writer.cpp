#include "harness/formats/rounding_writer.hpp"

#include <algorithm>
#include <cmath>

#include "harness/formats/binary/samples.hpp"

namespace triptych {
namespace {

class RoundingWriter final : public ArrayWriter {
 public:
  RoundingWriter(SampleType type, std::unique_ptr<ArrayWriter> next) : next_(std::move(next)) {
    const bool is_signed = type.kind == 'i';
    const float beyond = std::ldexp(1.0F, 8 * type.bytes - (is_signed ? 1 : 0));
    low_ = is_signed ? -beyond : 0;
    high_ = std::floor(std::nextafter(beyond, 0.0F));
  }

  // NaN needs no care: such a result is wrong, and its file is never committed.
  void append(std::span<const float> values) override {
    whole_.resize(values.size());
    std::ranges::transform(values, whole_.begin(), [this](float value) {
      return value > low_ ? std::min(std::rint(value), high_) : low_;
    });
    next_->append(whole_);
  }

  void finish() override { next_->finish(); }

 private:
  std::unique_ptr<ArrayWriter> next_;
  float low_;
  float high_;
  std::vector<float> whole_;
};

}  // namespace

std::unique_ptr<ArrayWriter> rounded(const Layout& layout, std::unique_ptr<ArrayWriter> next) {
  const std::optional<SampleType> type = integer_type(layout.integer_type);
  return type ? std::make_unique<RoundingWriter>(*type, std::move(next)) : std::move(next);
}

}  // namespace triptych
