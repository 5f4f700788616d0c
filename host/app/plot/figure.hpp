// A figure as plain data, which gnuplot.hpp draws.
#pragma once

#include <string>
#include <vector>

#include "sim/view/colour.hpp"

namespace biotope::plot {

struct Point {
  double x = 0;
  double y = 0;
  double low = 0;  ///< With `high`: a band, an error bar or a layer.
  double high = 0;
};

inline constexpr size_t kDashPatterns = 4;

struct Series {
  enum class Style : uint8_t {
    kLine,
    kBand,    ///< A line within a pale band.
    kLayer,   ///< Filled from low to high.
    kBars,    ///< Marks with error bars.
    kJoined,  ///< The same, with a line through them.
    kDots,
  };

  Style style = Style::kLine;
  std::string name;  ///< For the legend; empty for none.
  Colour colour;
  std::vector<Point> points{};
  size_t dashes = 0;  ///< Which pattern a line has, below kDashPatterns; 0 is solid.
};

struct Panel {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series{};
  bool log_x = false;
  bool from_zero = false;

  /// If there are any, x is marked at these alone.
  std::vector<std::pair<double, std::string>> ticks{};
};

struct Figure {
  std::vector<Panel> panels;
  std::string caption{};
};

/// Okabe and Ito's colours, in an order that shows well on white.
inline Colour ink(size_t index) {
  constexpr uint32_t kInks[] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                0xE69F00, 0x56B4E9, 0x333333, 0x999999};
  return rgb(kInks[index % std::size(kInks)]);
}

/// For what needs no colour to be told apart.
inline constexpr Colour kPlainInk = rgb(0x222222);

/// "kinetic energy" for "kinetic_energy".
inline std::string in_words(std::string name) {
  for (char& letter : name) letter = letter == '_' ? ' ' : letter;
  return name;
}

}  // namespace biotope::plot
