#include "stegpool/image/pixels.h"

#include <algorithm>
#include <array>

#include "stegpool/core/error.h"

namespace stegpool {

void require_pixel_count(std::size_t width, std::size_t height) {
  if (width == 0 || height == 0) throw Error("the image has no pixels ({}x{})", width, height);
  if (width > kMaxPixels / height) {
    throw Error("the image has {}x{} pixels, past the limit of {} megapixels: crop or shrink it",
                width, height, kMaxPixels / 1'000'000);
  }
}

Pixels allocate_pixels(std::size_t width, std::size_t height, std::size_t channels,
                       std::uint16_t max_value) {
  require_pixel_count(width, height);
  return {width, height, channels, max_value, Buffer<std::uint16_t>(width * height * channels)};
}

void require_consistent(const Pixels& image) {
  require_pixel_count(image.width, image.height);
  if ((image.channels != 1 && image.channels != 3) ||
      image.samples.size() != image.height * image.row_size()) {
    throw Error("the samples do not form a grey or RGB image of {}x{}", image.width, image.height);
  }
  if (const std::uint16_t highest = std::ranges::max(image.samples); highest > image.max_value) {
    throw Error("a sample is {}, above the image's maximum of {}", highest, image.max_value);
  }
}

Digest digest(const Pixels& image) {
  const std::array<std::uint64_t, 3> shape = {image.width, image.channels, image.max_value};
  return digest_of(std::as_bytes(std::span(image.samples)),
                   digest_of(std::as_bytes(std::span(shape))));
}

Pixels to_grey(Pixels image) {
  if (image.channels == 1) return image;
  const std::size_t count = image.width * image.height;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint16_t* rgb = &image.samples[3 * i];
    image.samples[i] = (19595U * rgb[0] + 38470U * rgb[1] + 7471U * rgb[2] + 32768U) >> 16;
  }
  image.channels = 1;
  image.samples.resize(count);
  return image;
}

Pixels to_8_bits(Pixels image) {
  const unsigned white = image.max_value;
  if (white == 255) return image;
  for (std::uint16_t& sample : image.samples) sample = (sample * 255U + white / 2) / white;
  image.max_value = 255;
  return image;
}

}  // namespace stegpool
