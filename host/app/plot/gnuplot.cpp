#include "host/app/plot/gnuplot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/child.hpp"
#include "host/io/quoting.hpp"
#include "sim/engine/text.hpp"

namespace biotope::plot {
namespace {

using Style = Series::Style;

// In inches. Two panels fill a journal's page.
constexpr double kPanelWidth = 3.6;
constexpr double kPanelHeight = 2.6;
constexpr double kLineHeight = 0.15;
constexpr double kLetterWidth = 0.062;
constexpr double kLeftMargin = 0.68;
constexpr double kRightMargin = 0.2;
constexpr double kBottomMargin = 0.48;
constexpr double kTopMargin = 0.32;

constexpr size_t kMostInLegend = 24;

constexpr std::array<const char*, kDashPatterns> kDashes{"solid", "(5,3)", "(1,2.5)",
                                                         "(5,2.5,1,2.5)"};
constexpr const char* kBold = "font 'sans-serif Bold'";
constexpr const char* kStyle = R"(set encoding utf8
set datafile missing NaN
set border 3 lw 0.8 lc rgb '#444444' front
set tics out nomirror scale 0.5 textcolor rgb '#222222'
set xtics offset 0,0.25
set ytics offset 0.4,0
set grid ytics back lt 1 lw 0.5 lc rgb '#E6E6E6'
set errorbars 0.7
)";

std::string terminal(const std::string& extension, double width, double height) {
  if (extension == ".png") {
    constexpr double kDots = 240;
    return fmt::format(
        "pngcairo size {:.0f},{:.0f} font 'sans,8' fontscale 2.5 linewidth 2.5 pointscale 2.5",
        width * kDots, height * kDots);
  }
  if (extension == ".svg") {
    return fmt::format("svg size {:.0f},{:.0f} font 'sans-serif,11' background 'white'", width * 96,
                       height * 96);
  }
  return fmt::format("pdfcairo size {:.2f}in,{:.2f}in font 'sans,8' fontscale 0.75", width, height);
}

/// The entries stand in rows between a panel's title and its axes, where they hide no data.
struct Legend {
  size_t columns = 1;
  size_t rows = 0;
  size_t entries = 0;

  explicit Legend(const Panel& panel) {
    size_t longest = 0;
    for (const Series& series : panel.series) {
      entries += series.name.empty() ? 0 : 1;
      longest = std::max(longest, series.name.size());
    }
    if (entries > kMostInLegend) entries = 0;
    const double room = kPanelWidth - kLeftMargin - kRightMargin;
    const double each = kLetterWidth * static_cast<double>(longest) + 0.4;
    columns = std::clamp<size_t>(static_cast<size_t>(room / each), 1, std::max<size_t>(entries, 1));
    rows = (entries + columns - 1) / columns;
  }
};

std::string colour_of(const Series& series) {
  const Colour colour = series.colour;
  return fmt::format("lc rgb '#{:02X}{:02X}{:02X}'", colour.red, colour.green, colour.blue);
}

/// A round step that gives about `wanted` marks: gnuplot's own choice crowds a small panel.
std::string ticks_for(const Panel& panel, bool across, int wanted) {
  double least = !across && panel.from_zero ? 0 : HUGE_VAL;
  double most = -HUGE_VAL;
  for (const Series& series : panel.series) {
    const bool spans = !across && series.style != Style::kLine && series.style != Style::kDots;
    for (const Point& point : series.points) {
      least = std::min(least, across ? point.x : spans ? point.low : point.y);
      most = std::max(most, across ? point.x : spans ? point.high : point.y);
    }
  }
  const char axis = across ? 'x' : 'y';
  if (!std::isfinite(most - least)) least = most = 0;
  if (most - least <= 1e-12 * std::abs(most)) {
    const double margin = most == 0 ? 1 : std::abs(most) / 10;
    least -= !across && panel.from_zero ? 0 : margin;
    most += margin;
  }
  const double rough = (most - least) / wanted;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= power       ? 1
                               : rough <= 2 * power ? 2
                               : rough <= 5 * power ? 5
                                                    : 10);
  const bool flush = across && panel.x_label == "step";
  const double low = flush ? least : std::floor(least / step) * step;
  const double high = flush ? most : std::ceil(most / step) * step;
  const double largest = std::max(std::abs(low), std::abs(high));
  const int group =
      largest >= 1e5 && largest < 1e15 ? static_cast<int>(std::log10(largest)) / 3 : 0;
  std::string text = fmt::format("set {0}range [{1}:{2}]; set {0}tics (", axis, low, high);
  const double first = std::ceil(low / step - 1e-9);
  for (int tick = 0; (first + tick) * step <= high + 1e-9 * step; ++tick) {
    const double at = (first + tick) * step;
    text += fmt::format("'{:.12g}{}' {}, ", at / std::pow(1000, group),
                        group == 0 || at == 0 ? "" : std::string(1, " kMGT"[group]),
                        std::clamp(at, low, high));
  }
  return text.replace(text.size() - 2, 2, ")\n");
}

std::string marked_axis(const Panel& panel) {
  const auto [first, last] = std::ranges::minmax(panel.ticks);
  const double margin =
      std::max(0.06, 0.4 / std::pow(static_cast<double>(panel.ticks.size()), 1.2));
  const double span = panel.log_x ? std::pow(last.first / first.first, margin)
                                  : std::max((last.first - first.first) * margin, 0.0);
  const double gap = span > 0 ? span : 1;
  std::vector<std::string> marks;
  size_t letters = 0;
  for (const auto& [at, name] : panel.ticks) {
    // A mark's text is a format.
    std::string format;
    for (const char letter : name) format.append(letter == '%' ? 2 : 1, letter);
    marks.push_back(fmt::format("{} {}", gnuplot_text(format), at));
    letters += name.size() + 1;
  }
  return fmt::format("set xrange [{}:{}]; {}set xtics {}({})\n",
                     panel.log_x ? first.first / gap : first.first - gap,
                     panel.log_x ? last.first * gap : last.first + gap,
                     panel.log_x ? "set logscale x; " : "", letters > 44 ? "font ',6' " : "",
                     fmt::join(marks, ", "));
}

/// Bands go first, so that none covers another's line.
std::string plot_line(const Panel& panel, size_t first_block, bool with_legend) {
  std::vector<std::string> under;
  std::vector<std::string> over;
  for (size_t i = 0; i < panel.series.size(); ++i) {
    const Series& series = panel.series[i];
    const auto item = [&](const char* columns, const std::string& style, bool named = true) {
      return fmt::format("$d{} using {} with {} {} title {}", first_block + i, columns, style,
                         colour_of(series), gnuplot_text(named && with_legend ? series.name : ""));
    };
    if (series.style == Style::kBand) {
      under.push_back(item("1:3:4", "filledcurves fs transparent solid 0.18 noborder", false));
    } else if (series.style == Style::kJoined) {
      under.push_back(item("1:2", "lines lw 1", false));
    }
    if (series.style == Style::kLayer) {
      over.push_back(item("1:3:4", "filledcurves fs solid 0.9 noborder"));
    } else if (series.style == Style::kDots) {
      under.push_back(item("1:2", "points pt 7 ps 0.3"));
    } else if (series.style == Style::kBars || series.style == Style::kJoined) {
      over.push_back(item("1:2:3:4", "yerrorbars pt 7 ps 0.55 lw 1.2"));
    } else if (series.points.size() == 1) {
      over.push_back(item("1:2", "points pt 7 ps 0.55"));
    } else {
      over.push_back(
          item("1:2", fmt::format("lines lw {} dt {}", series.points.size() > 300 ? 0.9 : 1.4,
                                  kDashes.at(series.dashes))));
    }
  }
  under.insert(under.end(), over.begin(), over.end());
  return fmt::format("plot {}\n",
                     under.empty() ? "NaN notitle" : fmt::to_string(fmt::join(under, ", \\\n  ")));
}

class Page {
 public:
  explicit Page(const Figure& figure)
      : figure_(figure),
        columns_(figure.panels.size() == 1 ? 1 : 2),
        rows_((figure.panels.size() + columns_ - 1) / columns_),
        width_(kPanelWidth * static_cast<double>(columns_)) {
    size_t legend_rows = 0;
    for (const Panel& panel : figure.panels)
      legend_rows = std::max(legend_rows, Legend(panel).rows);
    legend_height_ = kLineHeight * static_cast<double>(legend_rows);
    height_ = (kPanelHeight + legend_height_) * static_cast<double>(rows_) +
              (figure.caption.empty() ? 0 : 1.6 * kLineHeight);
  }

  [[nodiscard]] std::string script(const std::string& extension) const {
    std::string data;
    std::string text = fmt::format("set terminal {} noenhanced\n{}set multiplot\n",
                                   terminal(extension, width_, height_), kStyle);
    size_t blocks = 0;
    for (size_t i = 0; i < figure_.panels.size(); ++i) {
      const Panel& panel = figure_.panels[i];
      text += '\n' + frame(i) + plot_line(panel, blocks, Legend(panel).entries > 0);
      for (const Series& series : panel.series) {
        data += fmt::format("$d{} << END\n", blocks++);
        for (const Point& point : series.points) {
          data += fmt::format("{} {} {} {}\n", point.x, point.y, point.low, point.high);
        }
        data += "END\n";
      }
    }
    return data + '\n' + text + "unset multiplot\n";
  }

 private:
  [[nodiscard]] std::string frame(size_t index) const {
    const Panel& panel = figure_.panels[index];
    const size_t row = index / columns_;
    const double left = kPanelWidth * static_cast<double>(index % columns_);
    const double top = height_ - (kPanelHeight + legend_height_) * static_cast<double>(row);
    const double axes_top = top - kTopMargin - legend_height_;
    const double axes_left = (left + kLeftMargin) / width_;
    const double axes_bottom = axes_top - kPanelHeight + kTopMargin + kBottomMargin;
    std::string text = fmt::format(
        "unset label; unset logscale; set xtics font ''\n"
        "set lmargin at screen {}; set rmargin at screen {}\n"
        "set tmargin at screen {}; set bmargin at screen {}\n",
        axes_left, (left + kPanelWidth - kRightMargin) / width_, axes_top / height_,
        axes_bottom / height_);
    const auto label = [&](const std::string& words, double x, double y, const char* how) {
      text += fmt::format("set label {} at screen {},{} {}\n", gnuplot_text(words), x / width_,
                          y / height_, how);
    };
    if (figure_.panels.size() > 1) {
      label(std::string(1, static_cast<char>('a' + index % 26)), left + 0.08, top - 0.18, kBold);
    }
    label(panel.title, left + kLeftMargin, top - 0.18, kBold);
    label(panel.y_label, left + 0.12, (axes_top + axes_bottom) / 2, "center rotate by 90");
    label(panel.x_label, left + (kLeftMargin + kPanelWidth - kRightMargin) / 2, axes_bottom - 0.34,
          "center");
    if (index == 0) label(figure_.caption, 0.08, kLineHeight * 0.9, "textcolor rgb '#555555'");
    text += fmt::format(
        "set key at screen {},{} left top Left reverse samplen 1.2 width 1 vertical maxrows {}\n",
        axes_left - 0.01, (top - kTopMargin + 0.05) / height_,
        std::max<size_t>(Legend(panel).rows, 1));
    return text + (panel.ticks.empty() ? ticks_for(panel, true, 6) : marked_axis(panel)) +
           ticks_for(panel, false, 6);
  }

  const Figure& figure_;
  size_t columns_;
  size_t rows_;
  double width_;
  double height_ = 0;
  double legend_height_ = 0;
};

}  // namespace

void check_format(const Path& path) {
  for (const char* known : {".png", ".svg", ".pdf", ".gp"}) {
    if (extension_of(path) == known) return;
  }
  throw InputError(fmt::format("{}: --to must end in .png, .svg, .pdf or .gp", path.string()));
}

void draw(const Figure& figure, const Path& path) {
  const std::string script = Page(figure).script(extension_of(path));
  if (extension_of(path) == ".gp") return write_file(path, script);
  // The picture comes back on standard output, so gnuplot never sees a path.
  const Child::Ending ending = Child({"gnuplot", "--default-settings"}, script).wait();
  if (ending.code == Child::kNotFound) {
    throw InputError(
        "figures need gnuplot, which cannot be started; install it (Debian: apt install "
        "gnuplot-nox), or write its script with --to FILE.gp");
  }
  if (ending.code != 0 || ending.out.empty()) {
    throw RunError(fmt::format("gnuplot could not draw '{}': {}", path.string(), trim(ending.err)));
  }
  write_file(path, ending.out);
}

}  // namespace biotope::plot
