#pragma once

#include <cstdint>
#include <span>

#include "stegpool/net/layer.h"

namespace stegpool::net {

using Values = std::span<float>;
using ConstValues = std::span<const float>;

void activate(Activation activation, Values values);
/// Multiplies the gradient by the activation's slope, which it takes from the outputs.
void apply_slope(Activation activation, ConstValues outputs, Values gradient);

// In these, a matrix has as many columns as the short arrays have values.

void repeat_row(ConstValues row, Values matrix);
void sum_columns(ConstValues matrix, Values sums);
/// Each column's sum of a, and of a (b - centre).
void sum_centred_products(ConstValues a, ConstValues b, ConstValues centre, Values sums,
                          Values products);
/// out = a gain + shift
void scale_columns(ConstValues a, ConstValues gain, ConstValues shift, Values out);
/// out = a a_gain + b b_gain + shift
void mix_columns(ConstValues a, ConstValues a_gain, ConstValues b, ConstValues b_gain,
                 ConstValues shift, Values out);

/// to += factor from
void add_scaled(float factor, ConstValues from, Values to);

struct AdamFactors {
  float first_decay, second_decay;
  float rate;  ///< with both moments' bias corrected
  float keep;  ///< what weight decay leaves
};
void adam_update(const AdamFactors& factors, ConstValues gradient, float* first, float* second,
                 float* parameters);

/// 1 where a byte's lowest bit is set, and `low` elsewhere.
void bits_to_levels(const std::uint8_t* bits, float low, Values levels);
/// 1 where a level is at least `threshold`, and 0 elsewhere.
void levels_to_bits(ConstValues levels, float threshold, std::uint8_t* bits);

}  // namespace stegpool::net
