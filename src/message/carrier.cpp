#include "stegpool/message/carrier.h"

#include <algorithm>
#include <cctype>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"

namespace stegpool {

ImageKind kind_of_file(const Path& path) {
  const Bytes start = read_start(path, 32);
  if (looks_like_jpeg(start)) return ImageKind::kJpeg;
  return pixel_format_of(start).empty() ? ImageKind::kOther : ImageKind::kPixels;
}

bool has_lossy_name(const Path& path) {
  constexpr auto kLossy =
      std::to_array<std::string_view>({".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".jp2", ".jxl",
                                       ".webp", ".avif", ".heic", ".heif", ".gif"});
  std::string extension = path.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::count(kLossy, extension) > 0;
}

Carrier::Carrier(Bytes file) {
  if (looks_like_jpeg(file)) {
    image_ = decode_jpeg(std::move(file));
  } else {
    image_ = decode_pixel_file(std::move(file));
  }
}

std::span<std::int16_t> Carrier::values() {
  if (auto* jpeg = std::get_if<Jpeg>(&image_)) return jpeg->luminance().coefficients;
  // Read as signed numbers, 16-bit samples keep their low bits and their steps of one.
  Buffer<std::uint16_t>& samples = std::get<PixelFile>(image_).pixels.samples;
  return {reinterpret_cast<std::int16_t*>(samples.data()), samples.size()};
}

Digest Carrier::content() const {
  return std::holds_alternative<Jpeg>(image_) ? digest(luminance()) : digest(pixels());
}

CoverSize Carrier::size() const {
  if (std::holds_alternative<Jpeg>(image_)) return cover_size(luminance());
  return {.elements = pixels().samples.size()};
}

std::size_t Carrier::detail() const {
  if (std::holds_alternative<Jpeg>(image_)) return size().nonzero_ac;
  const Pixels& image = pixels();
  std::size_t count = 0;
  for (std::size_t i = image.channels; i < image.samples.size(); ++i) {
    count += image.samples[i] != image.samples[i - image.channels] ? 1 : 0;
  }
  return count;
}

void Carrier::require_changeable() {
  if (const auto* file = std::get_if<PixelFile>(&image_)) {
    if (file->obstacle.empty()) return;
    throw Error("{}, so its samples cannot be changed; save it as a plain PNG", file->obstacle);
  }
  // A trial finds every reason at once, such as scans that leave out the lowest bits.
  const std::span<std::int16_t> block = values().first(kBlockSize);
  const Buffer<std::int16_t> saved(block.begin(), block.end());
  std::ranges::fill(block, 1);
  encode_jpeg(std::get<Jpeg>(image_));
  std::ranges::copy(saved, block.begin());
}

Bytes Carrier::checked_file() const {
  if (const auto* jpeg = std::get_if<Jpeg>(&image_)) {
    Bytes file = encode_jpeg(*jpeg);
    if (decode_jpeg(file).components == jpeg->components) return file;
  } else {
    Bytes file = encode_pixel_file(std::get<PixelFile>(image_));
    if (decode_pixel_file(file).pixels == pixels()) return file;
  }
  throw Error("the new file does not read back as it was written; leave this image out");
}

void for_each_image(std::span<const InputFile> files, const char* label,
                    const std::function<void(std::size_t)>& body) {
  const bool any_large = std::ranges::any_of(files, [](const InputFile& file) {
    std::error_code unreadable;
    return std::filesystem::file_size(file.path, unreadable) > 256'000 && !unreadable;
  });
  Progress progress(label, files.size());
  parallel_pipeline(files.size(), any_large ? 4 : 4 * thread_count(), body,
                    [&](std::size_t /*index*/) { progress.advance(); });
}

}  // namespace stegpool
