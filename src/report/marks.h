#pragma once

#include <string>

#include "stegpool/report/scale.h"

namespace stegpool {

/// The plotting area, whose top left corner is the origin of the drawing.
struct PlotArea {
  AxisScale x_scale, y_scale;
  double width, height;

  double x(double value) const { return width * x_scale.fraction(value); }
  double y(double value) const { return height * (1 - y_scale.fraction(value)); }
};

/// The SVG elements for all series of a chart. Each series has its `x` and its `style`.
std::string draw_series(const PlotArea& area, std::span<const Series> all);

/// A sample of the series' mark for the legend, 24 pixels wide and centred on (x, y).
std::string draw_key(const Series& series, double x, double y);

}  // namespace stegpool
