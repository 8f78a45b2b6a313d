#pragma once

#include "stegpool/image/plane.h"

namespace stegpool {

/// J-UNIWARD (Holub, Fridrich and Denemark 2014), with the original code's window, which lies one
/// sample below and to the right of the block.
Buffer<float> juniward_costs(const CoefficientPlane& plane);

/// The same with the window centred on the block (Lorch 2023).
Buffer<float> juniward_centred_costs(const CoefficientPlane& plane);

}  // namespace stegpool
