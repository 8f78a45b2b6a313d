#pragma once

// What each file format gives to pixels_file.cpp. `decode_*` fills `pixels` and `obstacle`.
// `rewrite_*` is called only without an obstacle, and checks the shape with require_same_shape.

#include "stegpool/image/pixels_file.h"

namespace stegpool {

PixelFile decode_png(ByteView file);
PixelFile decode_pnm(ByteView file);
PixelFile decode_bmp(ByteView file);
PixelFile decode_tiff(ByteView file);

Bytes rewrite_png(ByteView original, const Pixels& image);
Bytes rewrite_pnm(ByteView original, const Pixels& image);
Bytes rewrite_bmp(ByteView original, const Pixels& image);
Bytes rewrite_tiff(ByteView original, const Pixels& image);

/// `stored` describes the file's image, and needs no samples.
void require_same_shape(const Pixels& image, const Pixels& stored);

/// The image as grey if no pixel has colour, and otherwise as it is.
Pixels grey_if_colourless(Pixels image);

[[noreturn]] void throw_damaged(std::string_view format, std::string_view cause);

inline constexpr const char* kPaletteObstacle = "it has a palette";
inline constexpr const char* kShallowObstacle = "it has fewer than 8 bits a sample";

}  // namespace stegpool
