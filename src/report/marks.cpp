#include "stegpool/report/marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace stegpool {
namespace {

struct Pixel {
  double x, y;
  bool drawable() const { return std::isfinite(x) && std::isfinite(y); }
};

// Okabe and Ito's palette, without its yellow, which is faint on white.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000000"};
// Each shape starts at the marker's centre. With eight shapes, a pairing repeats after 56 series.
constexpr std::array kShapes = {
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0z",
    "m-3-3h6v6h-6z",
    "m0-4.4l4 7h-8z",
    "m0-4.3l4.3 4.3-4.3 4.3-4.3-4.3z",
    "m0 4.4l4-7h-8z",
    "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
    "m-4.4 0l7-4v8z",
    "m4.4 0l-7-4v8z",
};
constexpr std::string_view kSmallDot = "m-1.6 0a1.6 1.6 0 1 0 3.2 0a1.6 1.6 0 1 0-3.2 0z";
constexpr std::size_t kCrowd = 150;

std::string_view colour_of(const Series& series) {
  const std::size_t style = series.style.value_or(0);
  return style == kGuideStyle ? "#888888" : kColours[style % kColours.size()];
}

std::string filled(const Series& series, std::string_view path, double opacity = 1) {
  if (path.empty()) return {};
  return fmt::format("<path d=\"{}\" fill=\"{}\" fill-opacity=\"{}\"/>\n", path, colour_of(series),
                     opacity);
}

std::string stroked(std::string_view path, std::string_view colour, double width, bool dashed) {
  if (path.empty()) return {};
  return fmt::format(
      "<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" "
      "stroke-linejoin=\"round\"{}/>\n",
      path, colour, width, dashed ? " stroke-dasharray=\"6 4\"" : "");
}

// Points that coincide at the drawing's precision are written once, so long curves stay small.
std::string path_through(std::span<const Pixel> points) {
  std::string path;
  std::string last;
  for (const Pixel& point : points) {
    std::string place = point.drawable() ? fmt::format("{:.1f} {:.1f}", point.x, point.y) : "";
    if (!place.empty() && place != last) path += (last.empty() ? "M" : "L") + place;
    last = std::move(place);
  }
  return path;
}

std::string draw_line(const Series& series, std::span<const Pixel> points) {
  return stroked(path_through(points), colour_of(series), series.style == kGuideStyle ? 1 : 1.7,
                 series.mark == Mark::kDashedLine);
}

std::string draw_markers(const Series& series, std::span<const Pixel> points) {
  const bool crowded = points.size() > kCrowd;
  const std::string_view shape =
      crowded ? kSmallDot : kShapes[series.style.value_or(0) % kShapes.size()];
  std::string path;
  for (const Pixel& point : points) {
    if (point.drawable()) path += fmt::format("M{:.1f} {:.1f}{}", point.x, point.y, shape);
  }
  return filled(series, path, crowded ? 0.5 : 1);
}

// The lower end of a bar or an interval lies on the floor when a log axis cannot show it.
double floor_or(const PlotArea& area, double value) {
  return std::isfinite(area.y(value)) ? area.y(value) : area.height;
}

bool has_interval(const Series& series, std::size_t i, const PlotArea& area) {
  return i < series.low.size() && std::isfinite(series.low[i]) &&
         Pixel{area.x(series.x[i]), area.y(series.high[i])}.drawable();
}

std::string draw_band(const PlotArea& area, const Series& series) {
  std::vector<Pixel> upper;
  std::vector<Pixel> lower;
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    if (!has_interval(series, i, area)) continue;
    upper.push_back({area.x(series.x[i]), area.y(series.high[i])});
    lower.push_back({area.x(series.x[i]), floor_or(area, series.low[i])});
  }
  upper.insert(upper.end(), lower.rbegin(), lower.rend());
  return filled(series, path_through(upper), 0.16);
}

std::string draw_whiskers(const PlotArea& area, const Series& series, double shift,
                          std::string_view colour) {
  std::string path;
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    if (!has_interval(series, i, area)) continue;
    path += fmt::format("M{:.1f} {:.1f}h4m-2 0V{:.1f}m-2 0h4", area.x(series.x[i] + shift) - 2,
                        area.y(series.high[i]), floor_or(area, series.low[i]));
  }
  return stroked(path, colour, 1, false);
}

std::string draw_steps(const PlotArea& area, const Series& series) {
  if (series.y.empty()) return {};
  const double base = floor_or(area, 0);
  std::vector<Pixel> outline = {{area.x(series.x.front()), base}};
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    const double top = floor_or(area, series.y[i]);
    outline.insert(outline.end(), {{area.x(series.x[i]), top}, {area.x(series.x[i + 1]), top}});
  }
  outline.push_back({area.x(series.x.back()), base});
  return filled(series, path_through(outline), 0.2) + draw_line(series, outline);
}

std::string draw_bars(const PlotArea& area, const Series& series, double place, double places) {
  constexpr double kGroupWidth = 0.84;
  const double width = kGroupWidth / places;
  const double shift = place * width - kGroupWidth / 2;
  std::string path;
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    const Pixel corner{area.x(series.x[i] + shift), area.y(series.y[i])};
    if (!corner.drawable()) continue;
    path += fmt::format("M{0:.2f} {1:.1f}H{2:.2f}V{3:.1f}H{0:.2f}z", corner.x, corner.y,
                        area.x(series.x[i] + shift + width), floor_or(area, 0));
  }
  return filled(series, path) + draw_whiskers(area, series, shift + width / 2, "#222222");
}

std::string draw_curve(const PlotArea& area, const Series& series) {
  std::vector<Pixel> points(series.y.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {area.x(series.x[i]), area.y(series.y[i])};
  }
  if (series.mark == Mark::kPoints) {
    return draw_whiskers(area, series, 0, colour_of(series)) + draw_markers(series, points);
  }
  const bool marked = series.mark == Mark::kLineWithMarkers;
  return draw_line(series, points) + (marked ? draw_markers(series, points) : "");
}

}  // namespace

std::string draw_series(const PlotArea& area, std::span<const Series> all) {
  const auto bars = static_cast<double>(std::ranges::count(all, Mark::kBars, &Series::mark));
  std::string bands;  // all go under every line
  std::string marks;
  double place = 0;
  for (const Series& series : all) {
    if (series.mark == Mark::kBars) {
      marks += draw_bars(area, series, place++, bars);
    } else if (series.mark == Mark::kSteps) {
      marks += draw_steps(area, series);
    } else {
      if (series.mark != Mark::kPoints) bands += draw_band(area, series);
      marks += draw_curve(area, series);
    }
  }
  return bands + marks;
}

std::string draw_key(const Series& series, double x, double y) {
  const std::string box = fmt::format("M{:.1f} {:.1f}h16v10h-16z", x - 8, y - 5);
  if (series.mark == Mark::kBars) return filled(series, box);
  if (series.mark == Mark::kSteps) {
    return filled(series, box, 0.2) + stroked(box, colour_of(series), 1.7, false);
  }
  const std::array<Pixel, 2> ends = {{{x - 12, y}, {x + 12, y}}};
  const std::array<Pixel, 1> centre = {{{x, y}}};
  const bool marked = series.mark == Mark::kLineWithMarkers || series.mark == Mark::kPoints;
  return (series.mark == Mark::kPoints ? "" : draw_line(series, ends)) +
         (marked ? draw_markers(series, centre) : "");
}

}  // namespace stegpool
