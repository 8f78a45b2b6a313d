#include "stegpool/detect/poolers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "stegpool/core/names.h"
#include "stegpool/core/parallel.h"
#include "stegpool/detect/parzen_pooler.h"

namespace stegpool {
namespace {

using Statistic = double (*)(std::span<const float>);

double mean_value(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double max_value(std::span<const float> values) { return std::ranges::max(values); }

std::vector<double> pool_both(const Pooler& pooler, const ScoreBags& first,
                              const ScoreBags& second) {
  std::vector<double> outputs = pool_each(pooler, first);
  const std::vector<double> more = pool_each(pooler, second);
  outputs.insert(outputs.end(), more.begin(), more.end());
  return outputs;
}

Pooler less_threshold(Pooler raw, double threshold) {
  return [raw = std::move(raw), threshold](std::span<const float> scores) {
    return raw(scores) - threshold;
  };
}

template <Statistic kStatistic>
Pooler fit_on_scores(const PoolerData& data) {
  data.check();
  const Threshold threshold =
      best_threshold(pool_both(kStatistic, data.fitted.cover, data.held_out.cover),
                     pool_both(kStatistic, data.fitted.stego, data.held_out.stego));
  return less_threshold(kStatistic, threshold.value);
}

/// The paper's words taken literally. It does not say on which side of the threshold stego lies,
/// nor how wide the windows are, so the training error chooses both.
template <Statistic kStatistic>
Pooler fit_on_histogram(const PoolerData& data) {
  data.check();
  Pooler best;
  double least = 1;
  for (const ParzenWindows& windows : candidate_windows(data)) {
    const auto signed_statistic = [&windows](double sign) -> Pooler {
      return [windows, sign](std::span<const float> scores) {
        return sign * kStatistic(windows.histogram(scores));
      };
    };
    auto cover = pool_both(signed_statistic(1), data.fitted.cover, data.held_out.cover);
    auto stego = pool_both(signed_statistic(1), data.fitted.stego, data.held_out.stego);
    // Swapping the classes mirrors the decision.
    const Threshold above = best_threshold(cover, stego);
    const Threshold below = best_threshold(std::move(stego), std::move(cover));
    if (std::min(above.error, below.error) >= least) continue;
    least = std::min(above.error, below.error);
    best = above.error <= below.error ? less_threshold(signed_statistic(1), above.value)
                                      : less_threshold(signed_statistic(-1), -below.value);
  }
  return best;
}

Pooler fit_parzen(const PoolerData& data) {
  return [fitted = ParzenPooler::fit(data)](std::span<const float> scores) {
    return fitted.bag_score(scores);
  };
}

constexpr std::array<PoolerMethod, 6> kPoolerMethods{{
    {"disc", false, fit_parzen},
    {"clair", true, fit_parzen},
    {"mean", false, fit_on_scores<mean_value>},
    {"max", false, fit_on_scores<max_value>},
    {"mean-histogram", false, fit_on_histogram<mean_value>},
    {"max-histogram", false, fit_on_histogram<max_value>},
}};

}  // namespace

void PoolerData::check() const {
  for (const ScoreBags* bags : {&fitted.cover, &fitted.stego, &held_out.cover, &held_out.stego}) {
    if (bags->size() == 0) throw Error("a pooler needs cover and stego bags, to fit and held out");
    for (std::size_t i = 0; i < bags->size(); ++i) {
      if ((*bags)[i].empty()) throw Error("a bag has no scores; leave it out");
    }
    if (!std::ranges::all_of(bags->values(), [](float score) { return std::isfinite(score); })) {
      throw Error("a pooler's scores must be finite");
    }
  }
}

std::span<const PoolerMethod> pooler_methods() { return kPoolerMethods; }

const PoolerMethod& pooler_method(std::string_view name) {
  return find_named(kPoolerMethods, "pooler", name);
}

std::vector<double> pool_each(const Pooler& pooler, const ScoreBags& bags) {
  std::vector<double> outputs(bags.size());
  parallel_pieces(bags.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) outputs[i] = pooler(bags[i]);
  });
  return outputs;
}

Threshold best_threshold(std::vector<double> cover, std::vector<double> stego) {
  std::ranges::sort(cover);
  std::ranges::sort(stego);
  const auto covers = static_cast<double>(cover.size());
  const auto stegos = static_cast<double>(stego.size());
  Threshold best{.value = std::max(cover.back(), stego.back()), .error = 0.5};
  // The best threshold lies just above a cover, and below the next stego.
  std::size_t missed = 0;
  for (std::size_t passed = 1; passed <= cover.size(); ++passed) {
    const double highest = cover[passed - 1];
    while (missed < stego.size() && stego[missed] <= highest) ++missed;
    if (missed == stego.size()) break;
    const double error =
        (1 - static_cast<double>(passed) / covers + static_cast<double>(missed) / stegos) / 2;
    if (error < best.error) best = {(highest + stego[missed]) / 2, error};
  }
  return best;
}

}  // namespace stegpool
