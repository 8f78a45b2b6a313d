#include "stegpool/learn/algebra.h"

#include <cblas.h>

#include <mutex>
#include <type_traits>

#include "stegpool/core/error.h"

// OpenBLAS holds LAPACK, but ships no header for it.
extern "C" {
void dposv_(const char* triangle, const int* size, const int* rights, double* matrix,
            const int* stride, double* right, const int* right_stride, int* status,
            std::size_t triangle_length);
void dptsv_(const int* size, const int* rights, double* diagonal, double* beside, double* right,
            const int* right_stride, int* status);
}

namespace stegpool {
namespace {

void use_one_blas_thread() {
  static std::once_flag once;
  std::call_once(once, [] { openblas_set_num_threads(1); });
}

template <class T>
void general_product(CBLAS_TRANSPOSE transpose, std::span<const T> rows, std::size_t width, T scale,
                     const T* vector, T keep, T* result) {
  use_one_blas_thread();
  const int cols = static_cast<int>(width);
  const int count = static_cast<int>(rows.size() / width);
  if constexpr (std::is_same_v<T, float>) {
    cblas_sgemv(CblasRowMajor, transpose, count, cols, scale, rows.data(), cols, vector, 1, keep,
                result, 1);
  } else {
    cblas_dgemv(CblasRowMajor, transpose, count, cols, scale, rows.data(), cols, vector, 1, keep,
                result, 1);
  }
}

void require_solved(int status) {
  if (status != 0) throw Error("cannot fit a model: its inputs are not finite, or far too large");
}

}  // namespace

template <class T>
void matrix_times(std::span<const T> rows, std::span<const T> vector, std::span<T> products) {
  // Some OpenBLAS kernels multiply the old values by zero, which would keep a stray NaN.
  std::fill(products.begin(), products.end(), T{0});
  general_product<T>(CblasNoTrans, rows, vector.size(), 1, vector.data(), 1, products.data());
}

template <class T>
void add_weighted_rows(std::span<const T> rows, std::span<const T> weights, T scale,
                       std::span<T> sum) {
  general_product<T>(CblasTrans, rows, sum.size(), scale, weights.data(), 1, sum.data());
}

template <class T>
void add_gram(std::span<const T> rows, T scale, Matrix<T>& gram) {
  use_one_blas_thread();
  const int cols = static_cast<int>(gram.cols());
  const int count = static_cast<int>(rows.size() / gram.cols());
  if constexpr (std::is_same_v<T, float>) {
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasTrans, cols, count, scale, rows.data(), cols, 1,
                gram.data(), cols);
  } else {
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, cols, count, scale, rows.data(), cols, 1,
                gram.data(), cols);
  }
}

void solve_positive(Matrix<double> matrix, std::span<double> right) {
  use_one_blas_thread();
  const int size = static_cast<int>(right.size());
  const int one = 1;
  int status = 0;
  // Fortran's upper triangle is a row-major matrix's lower one.
  dposv_("U", &size, &one, matrix.data(), &size, right.data(), &size, &status, 1);
  require_solved(status);
}

void solve_tridiagonal(std::vector<double> diagonal, std::vector<double> beside,
                       std::span<double> right) {
  use_one_blas_thread();
  const int size = static_cast<int>(right.size());
  const int one = 1;
  int status = 0;
  dptsv_(&size, &one, diagonal.data(), beside.data(), right.data(), &size, &status);
  require_solved(status);
}

template void matrix_times(std::span<const float>, std::span<const float>, std::span<float>);
template void matrix_times(std::span<const double>, std::span<const double>, std::span<double>);
template void add_weighted_rows(std::span<const float>, std::span<const float>, float,
                                std::span<float>);
template void add_weighted_rows(std::span<const double>, std::span<const double>, double,
                                std::span<double>);
template void add_gram(std::span<const float>, float, Matrix<float>&);
template void add_gram(std::span<const double>, double, Matrix<double>&);

}  // namespace stegpool
