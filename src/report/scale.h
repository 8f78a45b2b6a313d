#pragma once

#include <span>
#include <string>
#include <vector>

#include "stegpool/report/chart.h"

namespace stegpool {

/// An axis fitted to its data: where values fall, and where the ticks go.
class AxisScale {
 public:
  struct Tick {
    double value;
    std::string label;
  };

  AxisScale(const Axis& axis, std::span<const double> data);

  /// 0 at the low end and 1 at the high end; not finite for a value that cannot be drawn.
  double fraction(double value) const { return (warp(value) - low_) / (high_ - low_); }
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  double warp(double value) const;
  void fit_range(const Axis& axis, std::span<const double> data);
  std::vector<double> round_values() const;

  bool log_;
  double low_ = 0, high_ = 1;  ///< after `warp`
  double step_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace stegpool
