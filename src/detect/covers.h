#pragma once

#include <span>
#include <string>
#include <vector>

#include "stegpool/core/inputs.h"
#include "stegpool/core/random.h"
#include "stegpool/core/skipped.h"
#include "stegpool/cost/methods.h"
#include "stegpool/embed/cost_profile.h"

namespace stegpool {

/// A clean image, read again whenever it is needed.
struct Cover {
  Path path;
  Digest id;  ///< of its luminance

  /// An Error, with the file's name, if it no longer holds the same picture.
  CoefficientPlane load() const;
};

struct CoverList {
  std::vector<Cover> covers;  ///< each picture once, in the order of the digests
  std::size_t duplicates = 0;
  std::vector<SkippedFile> skipped;  ///< not JPEG, damaged, or too small
};

CoverList list_covers(std::span<const InputFile> files);

/// A cover with its costs, ready to be embedded in many times.
class Embedder {
 public:
  Embedder(CoefficientPlane cover, const CostMethod& method);

  const CoefficientPlane& cover() const { return cover_; }
  const CoverSize& size() const { return size_; }
  const CostProfile& profile() const { return profile_; }
  /// The payload in bpc, or the cover's capacity if that is less.
  double rate(const Payload& payload) const;
  /// Simulates a message of `rate` bpc, or of the cover's capacity if that is less.
  CoefficientPlane stego(double rate, Seed seed) const;

 private:
  CoefficientPlane cover_;
  CoverSize size_;
  Costs costs_;
  CostProfile profile_;
};

}  // namespace stegpool
