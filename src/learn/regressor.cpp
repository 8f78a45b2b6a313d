#include "stegpool/learn/regressor.h"

#include <array>

#include "stegpool/core/names.h"
#include "stegpool/learn/boosting.h"
#include "stegpool/learn/ridge.h"

namespace stegpool {
namespace {

constexpr std::array<Learner, 2> kLearners{{
    {"ridge", [](const TrainingSet& data, Seed /*unused*/) { return fit_ridge(data); }, load_ridge,
     true},
    {"boosting", fit_boosting, load_boosting},
}};

}  // namespace

std::span<const Learner> learners() { return kLearners; }

const Learner& learner(std::string_view name) { return find_named(kLearners, "detector", name); }

}  // namespace stegpool
