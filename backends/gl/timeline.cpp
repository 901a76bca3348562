#include "backends/gl/timeline.hpp"

#include <vector>

#include "backends/gl/check.hpp"
#include "backends/gl/objects.hpp"
#include "backends/support/stopwatch.hpp"

namespace triptych::gl {
namespace {

class QueryTimeline final : public Timeline {
 public:
  explicit QueryTimeline(int counter_bits) : unwrapper_(counter_bits) {}

  int mark() override {
    Stamp& stamp = stamps_.emplace_back(Stamp{.requested_ms = host_.ms()});
    glCreateQueries(GL_TIMESTAMP, 1, stamp.query.receive());
    glQueryCounter(stamp.query.get(), GL_TIMESTAMP);
    glFlush();  // Otherwise the driver holds the query back until later work is flushed.
    check("take a time stamp");
    return static_cast<int>(stamps_.size()) - 1;
  }

  double elapsed_ms(int from, int to) override {
    while (std::ssize(times_ms_) <= to) read_next();
    return times_ms_.at(to) - times_ms_.at(from);
  }

 private:
  struct Stamp {
    QueryName query;
    double requested_ms = 0;
  };

  void read_next() {
    const Stamp& stamp = stamps_.at(times_ms_.size());
    GLuint64 reading = 0;
    glGetQueryObjectui64v(stamp.query.get(), GL_QUERY_RESULT, &reading);
    check("read a time stamp");
    times_ms_.push_back(unwrapper_.elapsed_ms(reading, stamp.requested_ms));
  }

  Stopwatch host_;
  CounterUnwrapper unwrapper_;
  std::vector<Stamp> stamps_;
  std::vector<double> times_ms_;
};

}  // namespace

CounterUnwrapper::CounterUnwrapper(int counter_bits)
    : mask_(~std::uint64_t{0} >> (64 - counter_bits)) {}

double CounterUnwrapper::elapsed_ms(std::uint64_t reading, double requested_ms) {
  if (!std::exchange(started_, true)) {
    first_request_ms_ = requested_ms;
    last_reading_ = reading;
  }
  const std::uint64_t nanoseconds = (reading - std::exchange(last_reading_, reading)) & mask_;
  elapsed_ms_ += static_cast<double>(nanoseconds) / 1e6;

  // The first reading was also taken after its request, so the host may seem a little ahead.
  const double period_ms = (static_cast<double>(mask_) + 1) / 1e6;
  const double earliest_ms = requested_ms - first_request_ms_ - period_ms / 8;
  while (elapsed_ms_ < earliest_ms) elapsed_ms_ += period_ms;
  return elapsed_ms_;
}

std::unique_ptr<Timeline> make_query_timeline() {
  GLint counter_bits = 0;
  glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &counter_bits);
  if (counter_bits == 0) return nullptr;
  return std::make_unique<QueryTimeline>(counter_bits);
}

}  // namespace triptych::gl
