#include "stegpool/image/jpeg_session.h"
#include "stegpool/image/pixels_file.h"

namespace stegpool {
namespace {

// Adobe's files, which are nearly all CMYK ones, store 255 for no ink.
void inks_to_rgb(ByteView inks, std::span<std::uint16_t> rgb) {
  for (std::size_t i = 0; i < rgb.size(); ++i) {
    const std::uint8_t* pixel = &inks[i / 3 * 4];
    rgb[i] = (pixel[i % 3] * pixel[3] + 127) / 255;
  }
}

}  // namespace

Pixels decode_jpeg_pixels(ByteView file) {
  const JpegLayout layout = parse_jpeg_layout(file);
  LibjpegReader reader(file, layout);
  jpeg_start_decompress(&reader);
  const std::size_t stored = reader.output_components;
  if (stored == 2 || stored > 4) throw Error("the JPEG's {} components are no colours", stored);
  Pixels image = allocate_pixels(reader.output_width, reader.output_height, stored == 1 ? 1 : 3);
  Bytes row(image.width * stored);
  for (std::size_t y = 0; y < image.height; ++y) {
    JSAMPROW start = row.data();
    jpeg_read_scanlines(&reader, &start, 1);
    if (stored == 4) {
      inks_to_rgb(row, image.row(y));
    } else {
      std::ranges::copy(row, image.row(y).begin());
    }
  }
  jpeg_finish_decompress(&reader);
  return image;
}

Bytes compress_to_jpeg(const Pixels& image, const JpegSettings& settings) {
  if (image.max_value != 255) throw Error("a JPEG has 8 bits a sample");
  LibjpegWriter writer;
  writer.image_width = image.width;
  writer.image_height = image.height;
  writer.input_components = static_cast<int>(image.channels);
  writer.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&writer);
  jpeg_set_quality(&writer, settings.quality, TRUE);
  if (image.channels == 3) {
    writer.comp_info[0].h_samp_factor = settings.across;
    writer.comp_info[0].v_samp_factor = settings.down;
  }
  jpeg_start_compress(&writer, TRUE);
  Bytes row(image.row_size());
  for (std::size_t y = 0; y < image.height; ++y) {
    std::ranges::copy(image.row(y), row.begin());
    JSAMPROW start = row.data();
    jpeg_write_scanlines(&writer, &start, 1);
  }
  return writer.finish();
}

}  // namespace stegpool
