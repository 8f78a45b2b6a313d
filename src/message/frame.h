#pragma once

// One image's share of a message: a header at places that the key alone gives, and a body at places
// that follow from the header. Nothing here depends on the kind of image.

#include <optional>

#include "stegpool/message/header.h"
#include "stegpool/message/method.h"

namespace stegpool {

/// The longest part that surely fits `size` values whose CostProfile has this capacity; nothing if
/// they are too few for a header.
std::optional<std::size_t> longest_part(std::size_t size, double capacity,
                                        const HidingMethod& method);

/// Encrypts `part`, embeds it, and returns the number of changes. Of `header`, give the nonce, the
/// message, the part and the number of parts. `costs` are the method's for these values.
std::size_t embed_frame(std::span<std::int16_t> values, Costs costs, const HidingMethod& method,
                        const Key& key, Header header, ByteView part);

struct Frame {
  Header header;
  std::optional<Bytes> part;  ///< nothing if the body is damaged
};

/// Nothing if the values hold no header under this key. `coder`, if given, reads a matrix-coded
/// body. A later version of the format, or a body that `coder` cannot read, is an Error.
std::optional<Frame> extract_frame(std::span<const std::int16_t> values, const Key& key,
                                   const MatrixCoder* coder = nullptr);

}  // namespace stegpool
