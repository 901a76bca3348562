// Figures as gnuplot scripts, which hold their own data, and as the images that those draw.
#pragma once

#include <string>

#include "harness/io/file.hpp"
#include "harness/report/figure.hpp"

namespace triptych {

// All text in it is in single quotes, within which gnuplot runs nothing.
std::string gnuplot_script(const Figure& figure);

// Writes NAME.gp, NAME.svg and NAME.png, unless they are up to date. If that takes gnuplot and
// there is none, it writes the first and returns false.
bool draw(const Figure& figure, const Path& folder);

}  // namespace triptych
