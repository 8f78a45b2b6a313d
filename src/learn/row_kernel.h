#pragma once

#include <span>

#include "stegpool/learn/training_set.h"

namespace stegpool {

// `rows` holds whole rows, each as long as the float vector beside it: a multiple of kRowPadding.

/// products[r] = rows[r] . vector
void multiply_rows(FeatureRow rows, std::span<const float> vector, std::span<float> products);

/// sum += weights[r] * rows[r], for every r
void add_rows(FeatureRow rows, std::span<const float> weights, std::span<float> sum);

}  // namespace stegpool
