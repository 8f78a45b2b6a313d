#pragma once

#include "stegpool/core/matrix.h"
#include "stegpool/image/plane.h"

// Slow, literal forms of the definitions, which share no code with the kernels.
namespace stegpool::test {

double cosine_basis(int u, int a);

/// The samples in double precision, with 128 added and neither rounded nor clipped.
Matrix<double> exact_samples(const CoefficientPlane& plane);

/// What libjpeg itself decodes.
Matrix<double> libjpeg_samples(const CoefficientPlane& plane);

/// The sample at any position, mirrored at the borders with the edge repeated.
double mirrored_at(const Matrix<double>& samples, int row, int col);

}  // namespace stegpool::test
