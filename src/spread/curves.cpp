#include "stegpool/spread/curves.h"

#include <algorithm>
#include <cmath>

#include "stegpool/cost/jmipod.h"
#include "stegpool/embed/log_histogram.h"

namespace stegpool {
namespace {

constexpr double kNegligibleBits = 1e-3;
constexpr double kNearlyFull = 1 - 1e-4;

double step_of(double level) { return PayloadCurve::kStepsPerOctave * std::log2(level); }
double level_of(double step) { return std::exp2(step / PayloadCurve::kStepsPerOctave); }

struct CurvePoint {
  double step;
  double bits;
};

// Puts rising points onto the shared grid. Between points, bits are close to a power of the level.
PayloadCurve resample(const std::vector<CurvePoint>& points, double capacity) {
  PayloadCurve curve{.bits = {0}};
  if (!points.empty()) {
    curve.first_step = static_cast<int>(std::ceil(points.front().step)) - 1;
    int step = curve.first_step + 1;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const CurvePoint& from = points[i - 1];
      const CurvePoint& to = points[i];
      for (; step < to.step; ++step) {
        const double part = (step - from.step) / (to.step - from.step);
        const double bits = std::min(from.bits * std::pow(to.bits / from.bits, part), capacity);
        curve.bits.push_back(std::max(static_cast<float>(bits), curve.bits.back()));
      }
    }
  }
  curve.bits.push_back(static_cast<float>(capacity));
  return curve;
}

// J-MiPOD's optimal change at each grid step of x = multiplier * Fisher information: the
// probability b of each direction solves x b = ln((1 - 2b) / b).
class OptimalChanges {
 public:
  static constexpr int kFirstStep = -8 * PayloadCurve::kStepsPerOctave;
  static constexpr int kLastStep = 48 * PayloadCurve::kStepsPerOctave;
  struct Change {
    double bits;
    double squared_probability;
  };

  OptimalChanges() {
    for (int step = kFirstStep; step <= kLastStep; ++step) {
      // With y = ln(1/b - 2) the equation is y (e^y + 2) = x; Newton descends to it from above.
      const double x = level_of(step);
      double y = std::log1p(x);
      for (int round = 0; round < 20; ++round) {
        y -= (y * (std::exp(y) + 2) - x) / ((1 + y) * std::exp(y) + 2);
      }
      const double b = 1 / (std::exp(y) + 2);
      changes_.push_back({(2 * b * y - std::log1p(-2 * b)) / std::log(2), b * b});
    }
  }
  Change at(int step) const {
    return step > kLastStep ? Change{} : changes_[std::max(step - kFirstStep, 0)];
  }

 private:
  std::vector<Change> changes_;
};

// How many coefficients have their Fisher information at each grid step.
struct InformationSteps {
  int first_step;
  std::vector<double> counts;
  std::vector<double> levels;

  explicit InformationSteps(const std::vector<HistogramBin>& bins)
      : first_step(static_cast<int>(std::floor(step_of(bins.front().mean)))),
        counts(static_cast<std::size_t>(step_of(bins.back().mean) - first_step) + 2) {
    for (const HistogramBin& bin : bins) {
      const double position = step_of(bin.mean) - first_step;
      const auto below = static_cast<std::size_t>(position);
      const double upper_part = position - std::floor(position);
      counts[below] += bin.count * (1 - upper_part);
      counts[below + 1] += bin.count * upper_part;
    }
    for (int step = first_step; levels.size() < counts.size(); ++step) {
      levels.push_back(level_of(step));
    }
  }
};

}  // namespace

float PayloadCurve::at(int step) const {
  return bits[std::clamp(step - first_step, 0, static_cast<int>(bits.size()) - 1)];
}

ImageCurves cost_curves(const CoverSize& size, const CostProfile& profile) {
  std::vector<CurvePoint> by_multiplier;
  std::vector<CurvePoint> by_distortion;
  if (profile.capacity() > 0) {
    const auto first = static_cast<int>(step_of(profile.cheapest() / 32));
    const auto last = static_cast<int>(step_of(profile.dearest() * 64));
    for (int step = first; step <= last; ++step) {
      const Embedding embedding = profile.at_multiplier(1 / level_of(step));
      if (embedding.bits < kNegligibleBits) continue;
      by_multiplier.push_back({static_cast<double>(step), embedding.bits});
      if (embedding.distortion > 0) {
        by_distortion.push_back({step_of(embedding.distortion), embedding.bits});
      }
      if (embedding.bits > kNearlyFull * profile.capacity()) break;
    }
  }
  return {.size = size,
          .capacity = profile.capacity(),
          .by_multiplier = resample(by_multiplier, profile.capacity()),
          .by_distortion = resample(by_distortion, profile.capacity())};
}

PayloadCurve deflection_curve(const CoefficientPlane& cover) {
  static const OptimalChanges optimal;
  const Buffer<float> information = jmipod_fisher_information(cover);
  const std::vector<HistogramBin> bins = log_histogram(information, kWetCost);
  if (bins.empty()) return resample({}, 0);
  const InformationSteps steps(bins);
  const double capacity = static_cast<double>(information.size()) * std::log2(3);

  std::vector<CurvePoint> points;
  const int span = static_cast<int>(steps.counts.size());
  // Half an octave of the multiplier between points is close enough for `resample`.
  for (int first = OptimalChanges::kLastStep; first + span > OptimalChanges::kFirstStep;
       first -= PayloadCurve::kStepsPerOctave / 2) {
    double bits = 0;
    double deflection = 0;
    for (int i = 0; i < span; ++i) {
      const OptimalChanges::Change change = optimal.at(first + i);
      bits += steps.counts[i] * change.bits;
      deflection += 2 * steps.counts[i] * steps.levels[i] * change.squared_probability;
    }
    if (bits >= kNegligibleBits) points.push_back({step_of(deflection), bits});
    if (bits > kNearlyFull * capacity) break;
  }
  return resample(points, capacity);
}

}  // namespace stegpool
