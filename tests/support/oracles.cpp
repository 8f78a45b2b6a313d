#include "support/oracles.h"

#include <cmath>
#include <cstdio>
#include <numbers>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

#include "stegpool/image/jpeg.h"

namespace stegpool::test {

double cosine_basis(int u, int a) {
  return (u == 0 ? 1 / std::sqrt(8.0) : 0.5) * std::cos(std::numbers::pi * u * (2 * a + 1) / 16);
}

Matrix<double> exact_samples(const CoefficientPlane& plane) {
  double basis[8][8];
  for (int k = 0; k < 64; ++k) basis[k / 8][k % 8] = cosine_basis(k / 8, k % 8);
  Matrix<double> samples(plane.height, plane.width);
  for (std::size_t y = 0; y < plane.height; ++y) {
    for (std::size_t x = 0; x < plane.width; ++x) {
      const std::int16_t* block = &plane.coefficients[plane.block_offset(y / 8, x / 8)];
      const std::uint16_t* steps = plane.quant.data();
      double sum = 128;
      for (int k = 0; k < 64; ++k) {
        sum += block[k] * steps[k] * basis[k / 8][y % 8] * basis[k % 8][x % 8];
      }
      samples(y, x) = sum;
    }
  }
  return samples;
}

Matrix<double> libjpeg_samples(const CoefficientPlane& plane) {
  const Bytes file = encode_new_jpeg({&plane, 1});
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{};
  decoder.err = jpeg_std_error(&errors);
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, file.data(), file.size());
  jpeg_read_header(&decoder, TRUE);
  jpeg_start_decompress(&decoder);
  Matrix<double> samples(plane.height, plane.width);
  Bytes line(plane.width);
  for (std::size_t y = 0; y < plane.height; ++y) {
    JSAMPROW row = line.data();
    jpeg_read_scanlines(&decoder, &row, 1);
    std::copy(line.begin(), line.end(), samples.row(y).begin());
  }
  jpeg_destroy_decompress(&decoder);
  return samples;
}

double mirrored_at(const Matrix<double>& samples, int row, int col) {
  const auto reflect = [](int at, int size) {
    while (at < 0 || at >= size) at = at < 0 ? -1 - at : 2 * size - 1 - at;
    return at;
  };
  return samples(reflect(row, static_cast<int>(samples.rows())),
                 reflect(col, static_cast<int>(samples.cols())));
}

}  // namespace stegpool::test
