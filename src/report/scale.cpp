#include "stegpool/report/scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "stegpool/core/buffer.h"

namespace stegpool {
namespace {

constexpr double kTickSlack = 1e-9;
constexpr double kMostIntervals = 7;
constexpr std::size_t kMostCategoryLabels = 25;

// The smallest of 1, 2 or 5 times a power of ten that cuts `span` into few enough intervals.
double round_step(double span) {
  const double least = span / kMostIntervals;
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::vector<double> multiples_within(double step, double low, double high) {
  const double first = std::ceil(low / step - kTickSlack);
  const auto count = static_cast<int>(std::floor(high / step + kTickSlack) - first) + 1;
  std::vector<double> values(std::max(count, 0));
  for (int i = 0; i < count; ++i) values[i] = (first + i) * step + 0.0;  // + 0.0 turns -0 into 0
  return values;
}

std::string tick_label(double value) {
  const std::string text = fmt::format("{:.10g}", std::abs(value));
  return value < 0 ? "\u2212" + text : text;
}

std::string power_label(double value) {
  const double exponent = std::log10(value);
  const long whole = std::lround(exponent);
  if (std::abs(whole) < 4 || std::abs(exponent - static_cast<double>(whole)) > kTickSlack) {
    return tick_label(value);
  }
  constexpr const char* kRaised[] = {"\u2070", "\u00b9", "\u00b2", "\u00b3", "\u2074",
                                     "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
  std::string label = "10";
  for (const char digit : std::to_string(whole)) {
    label += digit == '-' ? "\u207b" : kRaised[digit - '0'];
  }
  return label;
}

}  // namespace

AxisScale::AxisScale(const Axis& axis, std::span<const double> data)
    : log_(axis.log && axis.categories.empty()) {
  if (const std::size_t count = axis.categories.size(); count > 0) {
    low_ = -0.5;
    high_ = static_cast<double>(count) - 0.5;
    for (std::size_t i = 0; i < count; i += divide_up(count, kMostCategoryLabels)) {
      ticks_.push_back({static_cast<double>(i), axis.categories[i]});
    }
    return;
  }
  fit_range(axis, data);
  for (const double value : axis.ticks.empty() ? round_values() : axis.ticks) {
    if (std::abs(fraction(value) - 0.5) <= 0.5 + kTickSlack) {
      ticks_.push_back({value, log_ ? power_label(value) : tick_label(value)});
    }
  }
}

double AxisScale::warp(double value) const { return log_ ? std::log10(value) : value; }

void AxisScale::fit_range(const Axis& axis, std::span<const double> data) {
  low_ = std::numeric_limits<double>::infinity();
  high_ = -low_;
  for (const double value : data) {
    if (!std::isfinite(warp(value))) continue;
    low_ = std::min(low_, warp(value));
    high_ = std::max(high_, warp(value));
  }
  if (low_ > high_) low_ = high_ = 0;
  const bool has_low = axis.low && std::isfinite(warp(*axis.low));
  const bool has_high = axis.high && std::isfinite(warp(*axis.high));
  if (has_low) low_ = warp(*axis.low);
  if (has_high) high_ = warp(*axis.high);
  if (high_ - low_ <= kTickSlack * std::abs(low_)) {
    const double room = low_ == 0 || log_ ? 1 : std::abs(low_) / 2;
    high_ = low_ + room;
    if (!has_low) low_ -= room;
  }
  step_ = round_step(high_ - low_);
  if (log_ || !axis.ticks.empty()) {
    const double margin = 0.03 * (high_ - low_);
    if (!has_low) low_ -= margin;
    if (!has_high) high_ += margin;
  } else {
    if (!has_low) low_ = step_ * std::floor(low_ / step_ + kTickSlack);
    if (!has_high) high_ = step_ * std::ceil(high_ / step_ - kTickSlack);
  }
}

std::vector<double> AxisScale::round_values() const {
  if (!log_) return multiples_within(step_, low_, high_);
  const double decades = high_ - low_;
  if (decades < 1) {
    const double first = std::pow(10.0, low_);
    const double last = std::pow(10.0, high_);
    return multiples_within(round_step(last - first), first, last);
  }
  std::vector<double> values;
  for (const double exponent : multiples_within(std::max(1.0, step_), low_ - 1, high_)) {
    const double power = std::pow(10.0, exponent);
    values.push_back(power);
    if (decades <= 3) values.insert(values.end(), {2 * power, 5 * power});
  }
  return values;
}

}  // namespace stegpool
