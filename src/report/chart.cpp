#include "stegpool/report/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/report/escape.h"
#include "stegpool/report/marks.h"

namespace stegpool {
namespace {

constexpr double kLineHeight = 19;
constexpr double kLegendIndent = 48;

// An upper estimate, since the viewer chooses the font.
double text_width(std::string_view text) {
  double width = 0;
  for (const char letter : clean_utf8(text)) {
    if ((letter & 0xc0) == 0x80) continue;
    const bool wide = std::string_view("mwMW%@").find(letter) != std::string_view::npos;
    width += wide ? 13 : letter >= 'A' && letter <= 'Z' ? 10 : 8.3;
  }
  return width;
}

double widest_label(const AxisScale& scale) {
  double widest = 0;
  for (const auto& tick : scale.ticks()) widest = std::max(widest, text_width(tick.label));
  return widest;
}

std::string draw_text(std::string_view text, double x, double y, std::string_view anchor,
                      int angle = 0) {
  return fmt::format(
      "<text transform=\"translate({:.1f} {:.1f}) rotate({})\" text-anchor=\"{}\">{}</text>\n", x,
      y, angle, anchor, markup_text(text));
}

std::vector<Series> completed(std::vector<Series> all) {
  for (std::size_t i = 0; i < all.size(); ++i) {
    Series& series = all[i];
    const std::size_t positions = series.y.size() + (series.mark == Mark::kSteps ? 1 : 0);
    if (series.x.empty()) {
      series.x.resize(positions);
      std::iota(series.x.begin(), series.x.end(), 0.0);
    }
    if (series.x.size() != positions || series.low.size() != series.high.size() ||
        (!series.low.empty() && series.low.size() != series.y.size())) {
      throw Error("the arrays of the series '{}' differ in length", series.name);
    }
    series.style = series.style.value_or(i);
  }
  return all;
}

PlotArea fit_area(const Chart& chart, std::span<const Series> all) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Series& series : all) {
    xs.insert(xs.end(), series.x.begin(), series.x.end());
    for (const auto* values : {&series.y, &series.low, &series.high}) {
      ys.insert(ys.end(), values->begin(), values->end());
    }
    if (series.mark == Mark::kBars || series.mark == Mark::kSteps) ys.push_back(0);
    if (series.mark != Mark::kBars) continue;
    for (const double x : series.x) xs.insert(xs.end(), {x - 0.5, x + 0.5});
  }
  return {AxisScale(chart.x, xs), AxisScale(chart.y, ys), chart.width, chart.height};
}

// A part of the drawing, and the room that it takes beside the plotting area.
struct Margin {
  std::string elements;
  double room = 0;
};

std::string draw_rules(std::string_view path, std::string_view colour) {
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\"/>\n", path, colour);
}

Margin draw_x_axis(const Axis& axis, const PlotArea& area) {
  const auto& ticks = area.x_scale.ticks();
  const double widest = widest_label(area.x_scale);
  const bool slanted = widest * static_cast<double>(ticks.size()) > area.width;
  Margin margin{.room = 42 + (slanted ? 0.6 * widest : 0)};
  for (const auto& tick : ticks) {
    const double x = area.x(tick.value);
    if (axis.categories.empty()) {
      margin.elements += draw_rules(fmt::format("M{:.1f} 0V{}", x, area.height), "#e6e6e6");
    }
    margin.elements += draw_rules(fmt::format("M{:.1f} {}v4", x, area.height), "#333333");
    margin.elements +=
        draw_text(tick.label, x, area.height + 18, slanted ? "end" : "middle", slanted ? -35 : 0);
  }
  margin.elements += draw_text(axis.label, area.width / 2, area.height + margin.room - 4, "middle");
  margin.room += 4;
  return margin;
}

Margin draw_y_axis(const Axis& axis, const PlotArea& area) {
  Margin margin{.room = widest_label(area.y_scale) + 34};
  for (const auto& tick : area.y_scale.ticks()) {
    const double y = area.y(tick.value);
    margin.elements += draw_rules(fmt::format("M0 {:.1f}H{}", y, area.width), "#e6e6e6");
    margin.elements += draw_rules(fmt::format("M0 {:.1f}h-4", y), "#333333");
    margin.elements += draw_text(tick.label, -7, y + 4.5, "end");
  }
  margin.elements += draw_text(axis.label, 16 - margin.room, area.height / 2, "middle", -90);
  return margin;
}

// Beside the plot, where it hides no data, in as many columns as it needs.
Margin draw_legend(std::span<const Series> all, const PlotArea& area) {
  Margin margin{.room = 22};
  double column = 0;
  double y = 8;
  for (const Series& series : all) {
    if (series.name.empty()) continue;
    if (y > area.height) {
      column = margin.room;
      y = 8;
    }
    const double x = area.width + column + kLegendIndent;
    margin.elements += draw_key(series, x - 20, y) + draw_text(series.name, x, y + 4.5, "start");
    margin.room = std::max(margin.room, column + kLegendIndent + text_width(series.name) + 4);
    y += kLineHeight;
  }
  return margin;
}

// A nested <svg> clips without needing an id. Markers on the frame stay whole.
std::string clipped(const std::string& elements, const PlotArea& area) {
  return fmt::format(
      "<svg x=\"-5\" y=\"-5\" width=\"{0}\" height=\"{1}\" viewBox=\"-5 -5 {0} {1}\">\n{2}</svg>\n",
      area.width + 10, area.height + 10, elements);
}

}  // namespace

std::string svg_text(const Chart& chart) {
  const std::vector<Series> all = completed(chart.series);
  const PlotArea area = fit_area(chart, all);
  const Margin below = draw_x_axis(chart.x, area);
  const Margin left = draw_y_axis(chart.y, area);
  const Margin right = draw_legend(all, area);
  const double top = chart.title.empty() ? 12 : 32;
  const double width = left.room + std::max(area.width + right.room, 1.1 * text_width(chart.title));
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "viewBox=\"0 0 {0:.0f} {1:.0f}\" role=\"img\" aria-label=\"{2}\" font-size=\"13\" "
      "font-family=\"Helvetica, Arial, sans-serif\" fill=\"#111111\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n"
      "<g transform=\"translate({3:.0f}.5 {4}.5)\">\n",
      width, top + area.height + below.room,
      markup_text(chart.title.empty() ? chart.y.label + " against " + chart.x.label : chart.title),
      left.room, top);
  if (!chart.title.empty()) {
    svg += "<g font-weight=\"bold\">" + draw_text(chart.title, 0, -12, "start") + "</g>\n";
  }
  svg += below.elements + left.elements + right.elements;
  svg += draw_rules(fmt::format("M0 0H{}V{}H0z", area.width, area.height), "#333333");
  return svg + clipped(draw_series(area, all), area) + "</g>\n</svg>\n";
}

Series histogram_series(std::string name, std::span<const double> values, double low, double high,
                        std::size_t bins) {
  Series series{.name = std::move(name), .mark = Mark::kSteps, .y = std::vector<double>(bins)};
  const double width = (high > low ? high - low : 1) / static_cast<double>(bins);
  for (std::size_t i = 0; i <= bins; ++i) series.x.push_back(low + static_cast<double>(i) * width);
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double bin = std::clamp((value - low) / width, 0.0, static_cast<double>(bins - 1));
    series.y[static_cast<std::size_t>(bin)] += 1 / static_cast<double>(values.size());
  }
  return series;
}

}  // namespace stegpool
