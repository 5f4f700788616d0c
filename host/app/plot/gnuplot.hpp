#pragma once

#include "host/app/plot/figure.hpp"
#include "host/io/file.hpp"

namespace biotope::plot {

/// Throws unless `path` names a kind of file that `draw` can write.
void check_format(const Path& path);

/// A picture, or for ".gp" the script that draws it, with the data inside.
void draw(const Figure& figure, const Path& path);

}  // namespace biotope::plot
