#pragma once

#include <span>
#include <string>
#include <vector>

#include "stegpool/core/safetensors.h"
#include "stegpool/image/plane.h"

namespace stegpool {

/// What a detector's scores depend on, besides the picture.
struct JpegKind {
  std::size_t width = 0;
  std::size_t height = 0;
  QuantTable quant{};
  auto operator<=>(const JpegKind&) const = default;
};

/// "256x256 at quality 75", or "4032x3024 with a custom quantisation table".
std::string describe(const JpegKind& kind);

/// What KnownImages needs to know of a cover.
struct ImageTraits {
  JpegKind kind;
  double detail = 0;  ///< the fraction of coefficients that are non-zero AC ones
};
ImageTraits traits_of(const CoefficientPlane& plane);

/// The images that a model can judge: those like the covers that it learned from.
class KnownImages {
 public:
  /// A kind counts if it has ten covers, or a tenth of them. An Error if none does.
  static KnownImages of(std::span<const ImageTraits> covers);
  static KnownImages load(const TensorFile& file);
  void save(TensorFile& file) const;

  void forget(const JpegKind& kind) { std::erase(kinds_, kind); }

  /// Why the image cannot be judged; empty if it can.
  std::string obstacle(const ImageTraits& image) const;
  std::span<const JpegKind> kinds() const { return kinds_; }

 private:
  std::vector<JpegKind> kinds_;
  double least_detail_ = 1;
};

}  // namespace stegpool
