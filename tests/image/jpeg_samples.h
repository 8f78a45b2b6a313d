#pragma once

#include <cstdio>
#include <functional>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

#include "stegpool/image/jpeg.h"
#include "support/support.h"

namespace stegpool::test {

using JpegSettings = std::function<void(jpeg_compress_struct&)>;

/// The same coefficients as libjpeg writes them with these settings: what jpegtran does.
inline Bytes transcode(const Bytes& file, const JpegSettings& settings) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct source{.err = jpeg_std_error(&errors)};
  jpeg_compress_struct target{.err = &errors};
  jpeg_create_decompress(&source);
  jpeg_create_compress(&target);
  jpeg_mem_src(&source, file.data(), file.size());
  jpeg_read_header(&source, TRUE);
  jvirt_barray_ptr* coefficients = jpeg_read_coefficients(&source);
  jpeg_copy_critical_parameters(&source, &target);
  settings(target);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&target, &data, &size);
  EXPECT_EQ(errors.num_warnings, 0);
  jpeg_write_coefficients(&target, coefficients);
  jpeg_finish_compress(&target);
  Bytes result(data, data + size);
  std::free(data);
  jpeg_destroy_compress(&target);
  jpeg_destroy_decompress(&source);
  return result;
}

/// A colour file whose chroma is `across` and `down` times smaller than its luminance.
inline Bytes colour_jpeg(std::size_t width, std::size_t height, std::size_t across,
                         std::size_t down, Seed seed) {
  std::vector<CoefficientPlane> planes{synthetic_plane(width, height, seed)};
  for (const char* name : {"blue", "red"}) {
    planes.push_back(
        synthetic_plane(divide_up(width, across), divide_up(height, down), seed.with(name)));
  }
  return encode_new_jpeg(planes);
}

/// Adds 1 or -1 to about a tenth of the luminance coefficients.
inline void disturb(Jpeg& image, Seed seed) {
  Random random(seed);
  for (std::int16_t& value : image.luminance().coefficients) {
    const int change = random.below(2) == 0 ? 1 : -1;
    if (random.below(10) == 0 && std::abs(value) < 1023) value += change;
  }
}

inline std::size_t find_marker(const Bytes& file, char marker) {
  return text_of(file).find(std::string{'\xff', marker});
}

inline void insert(Bytes& file, std::size_t at, std::string_view text) {
  file.insert(file.begin() + static_cast<std::ptrdiff_t>(at), text.begin(), text.end());
}

}  // namespace stegpool::test
