#pragma once

#include <span>
#include <vector>

namespace stegpool {

struct HistogramBin {
  float mean;
  float count;
};

/// The occupied bins, in rising order, of a histogram with 128 bins to an octave. A smooth function
/// summed over the bins' means is close to its sum over the values. Values below 2^-40 count as
/// 2^-40, and those from `limit` up are left out.
std::vector<HistogramBin> log_histogram(std::span<const float> values, float limit);

}  // namespace stegpool
