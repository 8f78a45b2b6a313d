#pragma once

#include "stegpool/learn/regressor.h"

namespace stegpool {

/// Gradient boosting on random subspaces, after Kodovsky and Fridrich 2013. Each round fits ridge
/// regression to the residuals on a few hundred random features, bends its output by a
/// piecewise-linear fit over quantile intervals, and adds a shrunken step. The held-out rows choose
/// the subspaces' size and the number of rounds.
std::unique_ptr<Regressor> fit_boosting(const TrainingSet& data, Seed seed);

std::unique_ptr<Regressor> load_boosting(const TensorFile& file, const std::string& prefix,
                                         std::size_t width);

}  // namespace stegpool
