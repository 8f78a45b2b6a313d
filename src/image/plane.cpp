#include "stegpool/image/plane.h"

namespace stegpool {

Digest digest(const CoefficientPlane& plane) {
  const std::array<std::uint64_t, 2> size{plane.width, plane.height};
  const Digest frame =
      digest_of(std::as_bytes(std::span(plane.quant)), digest_of(std::as_bytes(std::span(size))));
  return digest_of(std::as_bytes(std::span(plane.coefficients)), frame);
}

}  // namespace stegpool
