#include "stegpool/workflow/policy/grey_covers.h"

#include <algorithm>
#include <map>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/pixels_file.h"

namespace stegpool {
namespace {

GreyImage read_grey_cover(const Path& path) {
  Pixels pixels = to_8_bits(to_grey(read_pixels(path)));
  const bool halved = looks_like_jpeg(read_start(path, 4));
  const std::size_t least = kSmallestGreyCover * (halved ? 2 : 1);
  if (std::min(pixels.width, pixels.height) < least) {
    throw Error("it is smaller than {0}x{0} pixels", least);
  }
  if (halved) pixels = halve(pixels);
  GreyImage image(std::min(pixels.height, kLargestGreyCover),
                  std::min(pixels.width, kLargestGreyCover));
  for (std::size_t y = 0; y < image.rows(); ++y) {
    const std::span row = pixels.row((pixels.height - image.rows()) / 2 + y);
    std::copy_n(&row[(pixels.width - image.cols()) / 2], image.cols(), image.row(y).begin());
  }
  return image;
}

}  // namespace

GreyCovers load_grey_covers(std::span<const Path> paths) {
  const std::vector<InputFile> files = find_files(paths);
  GreyCovers covers;
  std::map<Digest, GreyImage> sorted;
  Progress progress("reading covers", files.size());
  parallel_in_order(
      files.size(),
      [&](std::size_t i) { return attempt([&] { return read_grey_cover(files[i].path); }); },
      [&](std::size_t i, Attempt<GreyImage> image) {
        progress.advance();
        if (!image.value) return covers.skipped.push_back({files[i].path, image.reason});
        const Digest id = digest_of(std::as_bytes(image.value->values()));
        sorted.emplace(id, std::move(*image.value));
      });
  require_any_usable(sorted.size(), covers.skipped);
  for (auto& [id, image] : sorted) {
    covers.ids.push_back(id);
    covers.images.push_back(std::move(image));
  }
  return covers;
}

std::vector<std::size_t> mirrored_range(std::size_t first, std::size_t count, std::size_t margin,
                                        std::size_t size) {
  std::vector<std::size_t> positions(count + 2 * margin);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::size_t folded = (first + i + margin * (2 * size - 1)) % (2 * size);
    positions[i] = std::min(folded, 2 * size - 1 - folded);
  }
  return positions;
}

Crop Crop::draw(const GreyImage& image, std::size_t side, Random& random) {
  return {random.below(image.rows() - side + 1),
          random.below(image.cols() - side + 1),
          side,
          random.below(2) == 1,
          random.below(2) == 1,
          random.below(2) == 1};
}

void Crop::cut(const GreyImage& image, std::size_t margin, float gain, std::span<float> out) const {
  std::vector down = mirrored_range(top, side, margin, image.rows());
  std::vector across = mirrored_range(left, side, margin, image.cols());
  for (std::size_t& row : down) row *= image.cols();
  if (flip_rows) std::ranges::reverse(down);
  if (flip_columns) std::ranges::reverse(across);
  if (transpose) std::swap(down, across);
  float* next = out.data();
  for (const std::size_t y : down) {
    for (const std::size_t x : across) *next++ = gain * static_cast<float>(image.data()[y + x]);
  }
}

}  // namespace stegpool
