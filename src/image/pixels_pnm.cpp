// Netpbm's P1 to P6: bitmaps, grey maps and pixel maps, as text or as bytes.

#include <algorithm>
#include <cctype>

#include "stegpool/core/error.h"
#include "stegpool/image/pixels_codecs.h"

namespace stegpool {
namespace {

class PnmReader {
 public:
  explicit PnmReader(ByteView file) : file_(file), kind_(file[1] - '0') {
    shape_.width = number();
    shape_.height = number();
    shape_.channels = kind_ % 3 == 0 ? 3 : 1;
    const std::size_t white = is_bitmap() ? 1 : number();
    if (white == 0 || white > 65535) throw_damaged("PNM", "its maximum value is out of range");
    shape_.max_value = white;
    require_pixel_count(shape_.width, shape_.height);
    // One white space ends the header, unless it was written in text mode on Windows.
    const std::string_view rest = text_of(file_.subspan(position_));
    if (rest.size() <= least_raster_bytes()) throw_damaged("PNM", "it is cut short");
    position_ += rest.starts_with("\r\n") && rest.size() == least_raster_bytes() + 2 ? 2 : 1;
  }

  const Pixels& shape() const { return shape_; }
  std::size_t position() const { return position_; }
  bool is_text() const { return kind_ <= 3; }
  bool is_wide() const { return shape_.max_value > 255; }

  Pixels read_raster() {
    Pixels image = allocate_pixels(shape_.width, shape_.height, shape_.channels, shape_.max_value);
    if (is_text()) {
      for (std::uint16_t& sample : image.samples) sample = text_sample();
    } else {
      read_bytes(image);
      position_ += least_raster_bytes();
    }
    return image;
  }

 private:
  bool is_bitmap() const { return kind_ % 3 == 1; }

  std::size_t least_raster_bytes() const {
    if (kind_ == 4) return shape_.height * divide_up(shape_.width, 8);
    return shape_.height * shape_.row_size() * (is_wide() && !is_text() ? 2 : 1);
  }

  std::size_t number(std::size_t most_digits = 18) {
    for (bool comment = false; position_ < file_.size(); ++position_) {
      const std::uint8_t letter = file_[position_];
      comment = letter == '#' || (comment && letter != '\n' && letter != '\r');
      if (!comment && std::isspace(letter) == 0) break;
    }
    const std::size_t start = position_;
    const std::size_t end = std::min(file_.size(), start + most_digits);
    std::size_t value = 0;
    while (position_ < end && std::isdigit(file_[position_]) != 0) {
      value = 10 * value + (file_[position_++] - '0');
    }
    if (position_ == start) throw_damaged("PNM", "a number is missing");
    return value;
  }

  std::uint16_t text_sample() {
    const std::size_t value = is_bitmap() ? number(1) ^ 1 : number();
    if (value > shape_.max_value) throw_damaged("PNM", "a sample is above its maximum value");
    return value;
  }

  void read_bytes(Pixels& image) const {
    const std::uint8_t* raster = &file_[position_];
    for (std::size_t y = 0; y < image.height; ++y, raster += least_raster_bytes() / image.height) {
      const std::span<std::uint16_t> row = image.row(y);
      if (is_bitmap()) {
        for (std::size_t x = 0; x < row.size(); ++x) row[x] = (~raster[x / 8] >> (7 - x % 8)) & 1;
      } else if (is_wide()) {
        for (std::size_t x = 0; x < row.size(); ++x)
          row[x] = raster[2 * x] << 8 | raster[2 * x + 1];
      } else {
        std::copy_n(raster, row.size(), row.begin());
      }
    }
    if (image.max_value != 255) require_consistent(image);
  }

  ByteView file_;
  int kind_;
  std::size_t position_ = 2;
  Pixels shape_;
};

void append_text_raster(const Pixels& image, Bytes& file) {
  constexpr std::size_t kSamplesInLine = 9;  // within the format's 70 characters
  for (std::size_t i = 0; i < image.samples.size(); ++i) {
    if (i > 0) file.push_back(i % kSamplesInLine == 0 ? '\n' : ' ');
    for (const char digit : std::to_string(image.samples[i])) file.push_back(digit);
  }
}

}  // namespace

PixelFile decode_pnm(ByteView file) {
  PixelFile result{PnmReader(file).read_raster()};
  if (result.pixels.max_value < 255) {
    result.obstacle = kShallowObstacle;
  } else if (result.pixels.max_value % 2 == 0) {
    result.obstacle = "its maximum value is even";
  }
  return result;
}

Bytes rewrite_pnm(ByteView original, const Pixels& image) {
  PnmReader reader(original);
  require_same_shape(image, reader.shape());
  const ByteView header = original.first(reader.position());
  Bytes file(header.begin(), header.end());
  file.reserve(original.size());
  if (reader.is_text()) {
    append_text_raster(image, file);
  } else {
    for (const std::uint16_t sample : image.samples) {
      if (reader.is_wide()) file.push_back(sample >> 8);
      file.push_back(sample & 0xff);
    }
  }
  reader.read_raster();
  const ByteView trailer = original.subspan(reader.position());
  file.insert(file.end(), trailer.begin(), trailer.end());
  return file;
}

}  // namespace stegpool
