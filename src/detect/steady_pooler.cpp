#include "stegpool/detect/steady_pooler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

constexpr std::size_t kStepsPerCentre = 4;
constexpr std::size_t kLastWeight = kStepsPerCentre * (kParzenCentres - 1);

double weight_position(const ParzenWindows& windows, double score) {
  const double position = (score - windows.first) / windows.spacing * kStepsPerCentre;
  return std::fmin(std::fmax(position, 0), kLastWeight);
}

}  // namespace

CleanRange CleanRange::of(std::span<const double> clean_scores) {
  const auto count = static_cast<double>(clean_scores.size());
  const double mean = std::accumulate(clean_scores.begin(), clean_scores.end(), 0.0) / count;
  double variance = 0;
  for (const double score : clean_scores) variance += (score - mean) * (score - mean) / count;
  return {mean - 2 * std::sqrt(variance), mean + 2 * std::sqrt(variance)};
}

SteadyPooler::SteadyPooler(ParzenPooler fitted, CleanRange clean)
    : fitted_(std::move(fitted)), clean_(clean) {
  const ParzenWindows& windows = fitted_.windows();
  for (std::size_t i = 0; i <= kLastWeight; ++i) {
    const double score = windows.first + windows.spacing * static_cast<double>(i) / kStepsPerCentre;
    weights_.push_back(fitted_.image_score(static_cast<float>(score)));
  }
  const double steps = weight_position(windows, clean.high) - weight_position(windows, clean.low);
  const double steepest =
      std::fmax((image_score(clean.high) - image_score(clean.low)) / std::max(steps, 1.0), 1e-6);
  // On a flat stretch, calibration would see no spread and take the next step for certainty.
  const double gentlest = steepest / 10;

  const auto limited = [&](double rise) { return std::clamp(rise, gentlest, steepest); };
  const auto middle =
      static_cast<std::size_t>(weight_position(windows, (clean.low + clean.high) / 2));
  for (std::size_t i = middle; i > 0; --i) {
    weights_[i - 1] = weights_[i] - limited(weights_[i] - weights_[i - 1]);
  }
  for (std::size_t i = middle; i < kLastWeight; ++i) {
    weights_[i + 1] = weights_[i] + limited(weights_[i + 1] - weights_[i]);
  }
}

SteadyPooler SteadyPooler::load(const TensorFile& file) {
  const auto range = stored_numbers<double>(file, "pooler.clean_range", 2);
  return {ParzenPooler::load(file), {range[0], range[1]}};
}

void SteadyPooler::save(TensorFile& file) const {
  fitted_.save(file);
  file.put("pooler.clean_range", std::array{clean_.low, clean_.high});
}

double SteadyPooler::image_score(double score) const {
  const double position = weight_position(fitted_.windows(), score);
  const std::size_t below = std::min(static_cast<std::size_t>(position), kLastWeight - 1);
  return std::lerp(weights_[below], weights_[below + 1], position - static_cast<double>(below));
}

double SteadyPooler::bag_score(std::span<const float> scores) const {
  double sum = 0;
  for (const float score : scores) sum += image_score(score);
  return sum / static_cast<double>(scores.size());
}

}  // namespace stegpool
