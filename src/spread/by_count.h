#pragma once

#include "stegpool/spread/strategies.h"

// The strategies that look at nothing but how much fits in each image.
namespace stegpool {

double full_capacity(BagCurves bag);
double greedy_capacity(BagCurves bag);

/// In random order, each image takes up to 1 bit for each element.
std::vector<double> greedy_shares(BagCurves bag, double bits, const SpreadOptions& options);

/// Equal shares. An image that is full stays full, and the others take the rest.
std::vector<double> linear_shares(BagCurves bag, double bits, const SpreadOptions& options);

/// Equal shares in a random fraction of the images. Once those are full, the next ones join them.
std::vector<double> uses_beta_shares(BagCurves bag, double bits, const SpreadOptions& options);

}  // namespace stegpool
