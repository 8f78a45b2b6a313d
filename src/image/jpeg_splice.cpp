#include "stegpool/image/jpeg_splice.h"

#include <algorithm>

namespace stegpool {
namespace {

std::size_t moved_position(std::size_t position, const std::vector<Replacement>& replacements) {
  std::size_t moved = position;
  for (const Replacement& part : replacements) {
    if (part.range.end <= position) moved += part.bytes.size() - part.range.size();
  }
  return moved;
}

/// The small TIFF structure of CIPA DC-007, which lists a size and an offset for each picture.
class PictureIndex {
 public:
  explicit PictureIndex(std::span<std::uint8_t> tiff) : tiff_(tiff) {}

  /// Empty where there is no list, or it does not fit its segment.
  ByteRange entries() const {
    constexpr std::size_t kEntriesTag = 0xb002;
    if (tiff_.size() < 8) return {};
    const std::size_t directory = get(4, 4);
    if (directory + 2 > tiff_.size()) return {};
    const std::size_t end = std::min(directory + 2 + 12 * get(directory, 2), tiff_.size());
    for (std::size_t field = directory + 2; field + 12 <= end; field += 12) {
      const ByteRange list{get(field + 8, 4), get(field + 8, 4) + get(field + 4, 4)};
      if (get(field, 2) == kEntriesTag && list.end <= tiff_.size()) return list;
    }
    return {};
  }

  std::size_t get(std::size_t at, std::size_t width) const {
    std::size_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value |= std::size_t{tiff_[at + i]} << shift(i, width);
    return value;
  }
  void set(std::size_t at, std::size_t value) {
    for (std::size_t i = 0; i < 4; ++i) tiff_[at + i] = value >> shift(i, 4);
  }

 private:
  std::size_t shift(std::size_t byte, std::size_t width) const {
    return 8 * (tiff_[0] == 'I' ? byte : width - 1 - byte);
  }
  std::span<std::uint8_t> tiff_;
};

void update_picture_index(Bytes& file, const JpegLayout& old,
                          const std::vector<Replacement>& replacements) {
  constexpr std::size_t kEntrySize = 16;
  const auto moved = [&](std::size_t position) { return moved_position(position, replacements); };
  const std::size_t base = old.picture_index.begin;
  PictureIndex index({file.data() + moved(base), old.picture_index.size()});
  const ByteRange list = index.entries();
  for (std::size_t entry = list.begin; entry + kEntrySize <= list.end; entry += kEntrySize) {
    const std::size_t size = index.get(entry + 4, 4);
    const std::size_t offset = index.get(entry + 8, 4);
    if (offset != 0) {
      index.set(entry + 8, moved(base + offset) - moved(base));
    } else if (size != 0) {  // the file's own picture
      index.set(entry + 4, size + moved(old.end) - old.end);
    }
  }
}

}  // namespace

Bytes splice_jpeg(const JpegContainer& container, std::vector<Replacement> replacements) {
  std::ranges::sort(replacements, {}, [](const Replacement& part) { return part.range.begin; });
  Bytes file;
  file.reserve(moved_position(container.file.size(), replacements));
  const auto append = [&](ByteView bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); };
  std::size_t copied = 0;
  for (const Replacement& part : replacements) {
    append(ByteRange{copied, part.range.begin}.in(container.file));
    append(part.bytes);
    copied = part.range.end;
  }
  append(ByteView(container.file).subspan(copied));
  update_picture_index(file, container.layout, replacements);
  return file;
}

}  // namespace stegpool
