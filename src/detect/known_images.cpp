#include "stegpool/detect/known_images.h"

#include <algorithm>
#include <array>
#include <map>

#include "stegpool/core/error.h"
#include "stegpool/image/quality.h"

namespace stegpool {
namespace {

constexpr std::size_t kKindValues = 2 + kBlockSize;

}  // namespace

std::string describe(const JpegKind& kind) {
  const auto quality = standard_quality(kind.quant);
  return fmt::format(
      "{}x{} {}", kind.width, kind.height,
      quality ? fmt::format("at quality {}", *quality) : "with a custom quantisation table");
}

ImageTraits traits_of(const CoefficientPlane& plane) {
  const CoverSize size = cover_size(plane);
  return {{plane.width, plane.height, plane.quant},
          static_cast<double>(size.nonzero_ac) / std::max(static_cast<double>(size.elements), 1.0)};
}

KnownImages KnownImages::of(std::span<const ImageTraits> covers) {
  KnownImages known;
  std::map<JpegKind, std::size_t> counts;
  for (const ImageTraits& cover : covers) {
    ++counts[cover.kind];
    if (cover.detail > 0) known.least_detail_ = std::min(known.least_detail_, cover.detail);
  }
  for (const auto& [kind, count] : counts) {
    if (count >= 10 || (count > 1 && 10 * count >= covers.size())) known.kinds_.push_back(kind);
  }
  if (known.kinds_.empty()) {
    throw Error(
        "the {} covers have {} different sizes and quantisation tables, and a model needs several "
        "covers of each kind that it is to judge; use photos from one camera, or `stegpool "
        "prepare`",
        covers.size(), counts.size());
  }
  return known;
}

KnownImages KnownImages::load(const TensorFile& file) {
  const auto values = file.get<std::uint32_t>("known.kinds");
  const auto detail = file.get<double>("known.least_detail");
  if (values.empty() || values.size() % kKindValues != 0 || detail.size() != 1) {
    throw Error("the model's list of image kinds is damaged");
  }
  KnownImages known;
  known.least_detail_ = detail[0];
  for (std::size_t i = 0; i < values.size(); i += kKindValues) {
    known.kinds_.push_back({values[i], values[i + 1]});
    std::copy_n(&values[i + 2], kBlockSize, known.kinds_.back().quant.begin());
  }
  return known;
}

void KnownImages::save(TensorFile& file) const {
  std::vector<std::uint32_t> values;
  for (const JpegKind& kind : kinds_) {
    values.push_back(kind.width);
    values.push_back(kind.height);
    values.insert(values.end(), kind.quant.begin(), kind.quant.end());
  }
  file.put("known.kinds", values, {kinds_.size(), kKindValues});
  file.put("known.least_detail", std::array{least_detail_});
}

std::string KnownImages::obstacle(const ImageTraits& image) const {
  if (std::find(kinds_.begin(), kinds_.end(), image.kind) == kinds_.end()) {
    const bool size_known = std::any_of(kinds_.begin(), kinds_.end(), [&](const JpegKind& kind) {
      return kind.width == image.kind.width && kind.height == image.kind.height;
    });
    return fmt::format(
        "it is {}, and the model has not seen that {}; train one on clean photos of this kind",
        describe(image.kind), size_known ? "quantisation table" : "size");
  }
  // Embedding adds non-zero coefficients, so no stego image escapes this way.
  if (image.detail < least_detail_ / 2)
    return "it is far flatter than any image the model has seen";
  return "";
}

}  // namespace stegpool
