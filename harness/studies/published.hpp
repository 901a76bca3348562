// A publication's times. The CSV has the columns card, series and seconds, and one for each setting
// or quality figure that the publication states. An optional column `stage` overrides the study's
// `published_stage`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/studies/study.hpp"

namespace triptych {

class Published {
 public:
  struct Figure {
    std::string card;
    std::string series;
    std::string stage;
    Settings settings;
    double seconds;
    std::map<std::string, double> quality;
  };

  Published() = default;
  // Throws `bad_input`.
  Published(const std::string& csv, const Algorithm& algorithm);

  [[nodiscard]] const std::vector<std::string>& cards() const { return cards_; }
  // The published stage to show beside our `stage`: the same stage if it has published times, or
  // else the study's `published_stage`.
  [[nodiscard]] std::string stage_beside(const Study& study, const std::string& stage) const;
  // The figure for `card` whose settings all match the point, or null.
  [[nodiscard]] const Figure* find(const Study& study, const Settings& point,
                                   const std::string& stage, const std::string& card) const;

 private:
  Settings defaults_;
  std::vector<std::string> cards_;
  std::vector<Figure> figures_;
};

}  // namespace triptych
