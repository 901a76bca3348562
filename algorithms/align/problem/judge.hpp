// Checks one particle's match against the reference implementation.
//
// Two poses may score alike to within rounding, and then either is right. So a match is not
// compared with the reference's own. Its error is the change in the reference's scores that would
// make it the best match, with the reported score, angle and shift.
#pragma once

#include <map>
#include <optional>

#include "algorithms/align/problem/task.hpp"
#include "algorithms/align/reference.hpp"

namespace triptych::align {

class Judge {
 public:
  // If `exhaustive`, every shift and reference is a rival. Otherwise the rivals are the
  // neighbouring shifts, a seeded sample of references, and the true match where that is known.
  Judge(Task task, const Inputs& inputs, std::int64_t particle, bool exhaustive);

  double error_of(const Match& match);

 private:
  struct Pairing {
    int shift;
    std::int64_t reference;

    auto operator<=>(const Pairing&) const = default;
  };

  [[nodiscard]] std::vector<double> scores(Pairing pairing, bool mirror) const;
  // The best score over turns and mirror, with the handicap.
  double best_of(Pairing pairing);
  double best_at(int shift);
  double best_rival(Pairing pairing);
  double error_at(const Match& match, int column, int row);
  double shift_error(int shift, int place, int stride, double offset);

  Task task_;
  std::shared_ptr<const Array> references_;
  std::int64_t particle_;
  bool exhaustive_;
  std::vector<float> image_;
  std::map<Pairing, double> bests_;
};

}  // namespace triptych::align
