#pragma once

#include "stegpool/image/plane.h"

namespace stegpool {

/// J-MiPOD's Fisher information (Cogranne, Giboulot and Bas 2020): how plainly a change of each
/// coefficient shows. It covers the whole blocks alone, as [block row][block column][row][column].
Buffer<float> jmipod_fisher_information(const CoefficientPlane& plane);

}  // namespace stegpool
