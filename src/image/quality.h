#pragma once

#include <optional>

#include "stegpool/image/plane.h"

namespace stegpool {

/// The libjpeg quality, from 1 to 100, whose luminance table this is.
std::optional<int> standard_quality(const QuantTable& table);

}  // namespace stegpool
