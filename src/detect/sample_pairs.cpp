#include "stegpool/detect/sample_pairs.h"

#include <algorithm>
#include <cmath>

#include "stegpool/core/matrix.h"

namespace stegpool {
namespace {

// Chosen on the training and validation covers, and on contrast-stretched copies of them.
constexpr double kSourceBias = 0.02;
constexpr double kBiasOfRoughness = 2;
constexpr double kMostRoughness = 0.15;
constexpr double kLeastStandardError = 0.005;
constexpr double kMostStandardError = 0.25;
constexpr double kCorrelationInBag = 0.05;
constexpr double kLowestScoreInSum = -3;

/// The method assumes a smooth histogram. These are its two departures from one.
struct HistogramFlaws {
  double roughness = 0;  ///< 0 if smooth but for counting noise, 1 if every other level is empty
  double at_edges = 0;   ///< samples on the levels where the counted range ends
};

HistogramFlaws histogram_flaws(const Pixels& image) {
  const std::size_t white = image.max_value;
  Matrix<std::uint32_t> histograms(image.channels, white + 1, 0);
  for (std::size_t i = 0; i < image.samples.size(); i += image.channels) {
    for (std::size_t c = 0; c < image.channels; ++c) ++histograms(c, image.samples[i + c]);
  }
  HistogramFlaws flaws;
  for (std::size_t c = 0; c < image.channels; ++c) {
    const auto count = [&](std::size_t level) { return static_cast<double>(histograms(c, level)); };
    for (std::size_t level = 3; level + 3 <= white; ++level) {
      const double beside = count(level - 1) + count(level + 1);
      const double noise = 2 * std::sqrt(4 * count(level) + beside);
      flaws.roughness += std::max(0.0, std::abs(2 * count(level) - beside) - noise);
    }
    flaws.at_edges += (count(2) + count(3) + count(white - 3) + count(white - 2)) / 2;
  }
  flaws.roughness /= 4 * static_cast<double>(image.samples.size());
  return flaws;
}

// The smaller root of G/2 p^2 + (2X - P) p + Y - X, or the real part of a complex one.
double replacement_rate(const PairCounts& counts) {
  const auto x = static_cast<double>(counts.rising_to_even);
  const auto y = static_cast<double>(counts.pairs - counts.equal - counts.rising_to_even);
  const double a = static_cast<double>(counts.close) / 2;
  const double b = 2 * x - static_cast<double>(counts.pairs);
  return (-b - std::sqrt(std::max(0.0, b * b - 4 * a * (y - x)))) / (2 * a);
}

// The upper tail of Student's t with four degrees of freedom: clean scores have heavy tails.
double heavy_tail(double score) {
  const double sine = score / std::sqrt(score * score + 4);
  return (1 - sine) * (1 - sine) * (2 + sine) / 4;
}

}  // namespace

SamplePairsEstimate sample_pairs(const Pixels& image) {
  constexpr const char* kTooFewPairs =
      "too few neighbouring pixels are alike (tiny, noisy or saturated); inspect its lowest bits";
  if (image.max_value < 255) return {.obstacle = "it has fewer than 8 bits a sample"};
  const PairCounts counts = count_pairs(image);
  if (counts.close == 0) return {.obstacle = kTooFewPairs};

  const auto close = static_cast<double>(counts.close);
  const double noise = 2 * std::sqrt(static_cast<double>(counts.pairs)) / close;
  const HistogramFlaws flaws = histogram_flaws(image);
  SamplePairsEstimate estimate{
      .rate = replacement_rate(counts),
      .standard_error = std::max(noise, kLeastStandardError),
      .bias_bound = kSourceBias + kBiasOfRoughness * flaws.roughness + flaws.at_edges / close / 2};
  estimate.bits = estimate.rate * static_cast<double>(image.samples.size());
  if (flaws.roughness > kMostRoughness) {
    estimate.obstacle =
        "its histogram has spikes or gaps, as drawings and contrast-stretched photos do; "
        "inspect its lowest bits";
  } else if (noise > kMostStandardError) {
    estimate.obstacle = kTooFewPairs;
  }
  return estimate;
}

double sample_pairs_p_value(std::span<const SamplePairsEstimate> bag) {
  std::vector<double> scores;
  for (const SamplePairsEstimate& estimate : bag) {
    if (estimate.obstacle.empty()) scores.push_back(std::max(estimate.score(), kLowestScoreInSum));
  }
  if (scores.empty()) return 1;
  if (scores.size() == 1) return heavy_tail(scores[0]);
  std::sort(scores.begin(), scores.end());  // the sum is then the same in any file order
  double sum = 0;
  for (const double score : scores) sum += score;
  const auto count = static_cast<double>(scores.size());
  const double spread = heavy_tail(sum / std::sqrt(count * (1 + (count - 1) * kCorrelationInBag)));
  const double concentrated = count * heavy_tail(scores.back());
  return std::min(1.0, 2 * std::min(spread, concentrated));
}

}  // namespace stegpool
