#pragma once

#include "stegpool/spread/strategies.h"

// The strategies that raise one level, common to all images, until the message fits.
namespace stegpool {

using CurveChoice = PayloadCurve ImageCurves::*;

double level_capacity(BagCurves bag, CurveChoice curve);
std::vector<double> shares_at_equal_level(BagCurves bag, CurveChoice curve, double bits);

}  // namespace stegpool
