#include "stegpool/experiment/error_rate.h"

#include <algorithm>
#include <cmath>

#include "stegpool/learn/interval.h"

namespace stegpool {
namespace {

void set_interval(ErrorRate& rate, double trials) {
  const Interval interval = wilson_interval(rate.p_e, trials);
  rate.low = interval.low;
  rate.high = interval.high;
}

}  // namespace

RunErrors measure_errors(const PairErrors& errors, const BagMembers& members, std::size_t covers) {
  const auto pairs = static_cast<double>(members.size());
  RunErrors run;
  for (std::size_t i = 0; i < members.size(); ++i) {
    run.false_alarms += errors.false_alarms[i];
    run.misses += errors.misses[i];
  }
  run.false_alarms /= pairs;
  run.misses /= pairs;

  // The infinitesimal jackknife: a cover's influence is the excess error of the bags that hold it.
  std::vector<double> influence(std::ranges::max(members.values()) + 1, 0);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const double excess = ((errors.false_alarms[i] + errors.misses[i]) / 2 - run.p_e()) / pairs;
    run.draw_variance += excess * excess;
    for (const std::size_t cover : members[i]) influence[cover] += excess;
  }
  const auto size = static_cast<double>(members[0].size());
  const double outside = 1 - size / static_cast<double>(covers);
  if (outside < 0.5) {
    // Nearly every bag holds every cover. Hoeffding's bound for U-statistics is all that is left.
    run.cover_variance = run.p_e() * (1 - run.p_e()) * (1 - outside);
    return run;
  }
  double squares = 0;
  for (const double value : influence) squares += value * value;
  run.cover_variance = (squares - size * outside * run.draw_variance) / (outside * outside);
  return run;
}

ErrorRate combine_runs(std::span<const RunErrors> runs, std::size_t pairs, double tested) {
  const auto count = static_cast<double>(runs.size());
  RunErrors mean;
  for (const RunErrors& run : runs) {
    mean.false_alarms += run.false_alarms / count;
    mean.misses += run.misses / count;
    mean.cover_variance += run.cover_variance / count;
    mean.draw_variance += run.draw_variance / count;
  }
  double observed = 0;
  for (const RunErrors& run : runs) {
    observed += std::pow(run.p_e() - mean.p_e(), 2) / std::max(count - 1, 1.0);
  }
  // More runs average out the splits and the draws, but never the luck of the whole set of covers.
  const double covers = std::max(mean.cover_variance, 0.0);
  const double between_runs = std::max(observed, covers * (1 - tested) + mean.draw_variance);
  const double variance = covers * tested + between_runs / count;

  ErrorRate rate{.p_e = mean.p_e(), .false_alarms = mean.false_alarms, .misses = mean.misses};
  const double bags = 2 * static_cast<double>(pairs);
  const double spread = rate.p_e * (1 - rate.p_e);
  set_interval(rate, variance > 0 && spread > 0 ? std::min(spread / variance, bags * count) : bags);
  return rate;
}

}  // namespace stegpool
