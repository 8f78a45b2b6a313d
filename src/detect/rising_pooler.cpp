#include "stegpool/detect/rising_pooler.h"

#include <algorithm>
#include <cmath>

namespace stegpool {
namespace {

constexpr std::size_t kStepsPerCentre = 4;
constexpr std::size_t kLastWeight = kStepsPerCentre * (kParzenCentres - 1);

double weight_position(const ParzenWindows& windows, double score) {
  const double position = (score - windows.first) / windows.spacing * kStepsPerCentre;
  return std::fmin(std::fmax(position, 0), kLastWeight);
}

}  // namespace

RisingPooler::RisingPooler(ParzenPooler fitted) : fitted_(std::move(fitted)) {
  const ParzenWindows& windows = fitted_.windows();
  for (std::size_t i = 0; i <= kLastWeight; ++i) {
    const double score = windows.first + windows.spacing * static_cast<double>(i) / kStepsPerCentre;
    weights_.push_back(fitted_.image_score(static_cast<float>(score)));
  }
  // Outwards from a score of zero, where the clean images are.
  const auto clean = static_cast<std::size_t>(weight_position(windows, 0));
  for (std::size_t i = clean; i > 0; --i) weights_[i - 1] = std::min(weights_[i - 1], weights_[i]);
  for (std::size_t i = clean; i < kLastWeight; ++i) {
    weights_[i + 1] = std::max(weights_[i + 1], weights_[i]);
  }
  // On a flat stretch, calibration would see no spread and take the next step for certainty.
  const double tilt = 0.1 * std::max(weights_.back() - weights_.front(), 1.0) / kLastWeight;
  for (std::size_t i = 0; i <= kLastWeight; ++i) weights_[i] += tilt * static_cast<double>(i);
}

double RisingPooler::image_score(float score) const {
  const double position = weight_position(fitted_.windows(), score);
  const std::size_t below = std::min(static_cast<std::size_t>(position), kLastWeight - 1);
  return std::lerp(weights_[below], weights_[below + 1], position - static_cast<double>(below));
}

double RisingPooler::bag_score(std::span<const float> scores) const {
  double sum = 0;
  for (const float score : scores) sum += image_score(score);
  return sum / static_cast<double>(scores.size());
}

}  // namespace stegpool
