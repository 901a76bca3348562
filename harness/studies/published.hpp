// A publication's times. The CSV has the columns card, series and seconds, and one for each
// setting that the publication states.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/studies/study.hpp"

namespace triptych {

class Published {
 public:
  Published() = default;
  // Throws `bad_input`.
  Published(const std::string& csv, const Algorithm& algorithm);

  [[nodiscard]] const std::vector<std::string>& cards() const { return cards_; }
  // The time on that card, if the point has every setting as the publication does.
  [[nodiscard]] std::optional<double> ms(const Study& study, const Settings& point,
                                         const std::string& card) const;

 private:
  struct Figure {
    std::string card;
    std::string series;
    Settings settings;
    double seconds;
  };

  Settings defaults_;
  std::vector<std::string> cards_;
  std::vector<Figure> figures_;
};

}  // namespace triptych
