#pragma once

#include "stegpool/learn/regressor.h"

namespace stegpool {

/// Minimises the mean squared error plus a penalty times the squared weights, with the one of
/// `penalties` that does best on the held-out rows. By default they run from 1e-4 to 100.
///
/// Lanczos iteration solves for all penalties at once, in a few hundred passes over the rows. No
/// Gram matrix is formed, so the cost is proportional to the data, whether it is tall or wide.
std::unique_ptr<Regressor> fit_ridge(const TrainingSet& data,
                                     std::span<const double> penalties = {});

std::unique_ptr<Regressor> load_ridge(const TensorFile& file, const std::string& prefix,
                                      std::size_t width);

}  // namespace stegpool
