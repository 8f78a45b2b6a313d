#include "stegpool/features/feature_sets.h"

#include <array>

#include "stegpool/core/names.h"
#include "stegpool/features/gfr/gfr.h"

namespace stegpool {
namespace {

constexpr auto kFeatureSets = std::to_array<FeatureSet>({
    {"gfr", kGfrSize, extract_gfr},
});

}  // namespace

std::span<const FeatureSet> feature_sets() { return kFeatureSets; }

const FeatureSet& feature_set(std::string_view name) {
  return find_named(kFeatureSets, "feature set", name);
}

}  // namespace stegpool
