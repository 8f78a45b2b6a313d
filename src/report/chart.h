#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace stegpool {

struct Axis {
  std::string label;
  bool log = false;
  /// Without them the range covers the data and, on a linear axis, ends on ticks.
  std::optional<double> low, high;
  /// Where ticks go; without them, at round numbers.
  std::vector<double> ticks;
  /// Makes this an axis of named slots at 0, 1, 2 ..., for bars.
  std::vector<std::string> categories;
};

enum class Mark {
  kLineWithMarkers,
  kLine,
  kDashedLine,
  kPoints,
  kSteps,  ///< a histogram: `x` holds the bins' edges, one more than `y`
  kBars,   ///< the bars of all such series stand side by side in each slot of width 1
};

/// A value that is not finite, or not positive on a log axis, is left out and breaks a line.
struct Series {
  std::string name;  ///< for the legend, which leaves out series without one
  Mark mark = Mark::kLineWithMarkers;
  std::vector<double> x;  ///< 0, 1, 2 ... if empty
  std::vector<double> y;
  /// An interval for each `y`, or empty: a band around lines, whiskers on points and bars.
  std::vector<double> low, high;
  /// Which colour and marker; by default the series' position. Give a method the same number in
  /// every chart. kGuideStyle is grey, for a diagonal or a threshold.
  std::optional<std::size_t> style;
};

inline constexpr std::size_t kGuideStyle = static_cast<std::size_t>(-1);

struct Chart {
  std::string title;  ///< may be empty, as in a paper, where a caption does its job
  Axis x, y;
  std::vector<Series> series;
  /// Of the plotting area, in pixels. Labels and the legend lie around it.
  double width = 440;
  double height = 290;
};

/// An SVG document that also serves inline in HTML: no scripts, ids or outside references.
std::string svg_text(const Chart& chart);

/// The fraction of `values` in each of `bins` equal bins over [low, high], as steps. Values outside
/// count in the first or the last bin.
Series histogram_series(std::string name, std::span<const double> values, double low, double high,
                        std::size_t bins);

}  // namespace stegpool
