#pragma once

#include <span>

#include "stegpool/core/matrix.h"

namespace stegpool {

// OpenBLAS, kept to one thread: callers cut their work into fixed pieces for core/parallel.h, so
// that sums do not depend on the number of threads. `rows` holds whole rows of the implied width.
// T is float or double.

/// products = rows * vector
template <class T>
void matrix_times(std::span<const T> rows, std::span<const T> vector, std::span<T> products);

/// sum += scale * transpose(rows) * weights
template <class T>
void add_weighted_rows(std::span<const T> rows, std::span<const T> weights, T scale,
                       std::span<T> sum);

/// The lower triangle of gram += scale * transpose(rows) * rows
template <class T>
void add_gram(std::span<const T> rows, T scale, Matrix<T>& gram);

/// Replaces `right` with the solution. Reads the lower triangle of a positive definite matrix.
void solve_positive(Matrix<double> matrix, std::span<double> right);

/// The same for a tridiagonal matrix; `beside` has at least one value fewer than `diagonal`.
void solve_tridiagonal(std::vector<double> diagonal, std::vector<double> beside,
                       std::span<double> right);

}  // namespace stegpool
