#include "stegpool/core/vector_targets.h"

#include <hwy/targets.h>

#include "stegpool/core/names.h"

namespace stegpool {
namespace {

struct VectorTarget {
  std::string name;
  std::int64_t bit;
};

const std::vector<VectorTarget>& usable_targets() {
  static const std::vector<VectorTarget> targets = [] {
    std::vector<VectorTarget> found;
    for (const std::int64_t bit : hwy::SupportedAndGeneratedTargets()) {
      found.push_back({hwy::TargetName(bit), bit});
    }
    return found;
  }();
  return targets;
}

}  // namespace

std::vector<std::string> vector_targets() {
  const auto names = names_of(usable_targets());
  return {names.begin(), names.end()};
}

void use_vector_target(std::string_view name) {
  hwy::SetSupportedTargetsForTest(
      name.empty() ? 0 : find_named(usable_targets(), "vector target", name).bit);
}

}  // namespace stegpool
