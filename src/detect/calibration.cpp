#include "stegpool/detect/calibration.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

// A cumulant generating function at one point, with its first two derivatives.
struct Cumulants {
  double value;
  double slope;
  double curvature;
};

// A clean bag's standardised score: the mean of `images` draws from `own`, plus a normal shift.
struct NullModel {
  std::vector<double> own;  // sorted
  double images;
  double shift_variance;

  Cumulants at(double t) const {
    const double peak = (t > 0 ? own.back() : own.front()) * t / images;
    double sum = 0, first = 0, second = 0;
    for (const double x : own) {
      const double weight = std::exp(x * t / images - peak);
      sum += weight;
      first += weight * x;
      second += weight * x * x;
    }
    const double mean = first / sum;
    return {images * (peak + std::log(sum / static_cast<double>(own.size()))) +
                shift_variance * t * t / 2,
            mean + shift_variance * t, (second / sum - mean * mean) / images + shift_variance};
  }

  // The normal deviate with the same tail as `score`, by Barndorff-Nielsen's saddlepoint formula.
  // Unlike a normal approximation, it follows the skewed scores of a small bag.
  double deviate(double score) const {
    const double plain = score / std::sqrt(at(0).curvature);
    if (std::abs(plain) < 1e-3) score = std::copysign(1e-3, plain) * std::sqrt(at(0).curvature);
    double inner = 0;
    double outer = score / shift_variance;
    for (int step = 0; step < 50; ++step) {
      const double middle = (inner + outer) / 2;
      (std::abs(at(middle).slope) < std::abs(score) ? inner : outer) = middle;
    }
    const Cumulants saddle = at(outer);
    const double w = std::copysign(std::sqrt(2 * (outer * score - saddle.value)), score);
    return w + std::log(outer * std::sqrt(saddle.curvature) / w) / w;
  }
};

// Student's upper tail, by Wallace's transformation to a normal deviate.
double student_tail(double t, double freedom) {
  const double size = std::sqrt(freedom * std::log1p(t * t / freedom));
  const double deviate = std::copysign(size, t) * (8 * freedom + 1) / (8 * freedom + 3);
  return std::erfc(deviate / std::numbers::sqrt2) / 2;
}

}  // namespace

Calibration::Calibration(std::vector<float> clean, double shared_variance)
    : clean_(std::move(clean)), shared_variance_(shared_variance) {
  const auto count = static_cast<double>(clean_.size());
  mean_ = std::accumulate(clean_.begin(), clean_.end(), 0.0) / count;
  for (const float score : clean_) deviation_ += (score - mean_) * (score - mean_) / (count - 1);
  deviation_ = std::sqrt(deviation_);
  if (clean_.size() < 2 || !std::isnormal(deviation_)) {
    throw Error("the calibration covers all score the same; use more, and more varied, covers");
  }
  if (!(shared_variance >= 0 && shared_variance < 1)) {
    throw Error("the shared variance is {}, but must be at least 0 and below 1", shared_variance);
  }
  std::sort(clean_.begin(), clean_.end());
}

Calibration Calibration::load(const TensorFile& file) {
  return {file.get<float>("calibration.clean_scores"),
          stored_number(file, "calibration.shared_variance")};
}

void Calibration::save(TensorFile& file) const {
  file.put("calibration.clean_scores", clean_);
  store_number(file, "calibration.shared_variance", shared_variance_);
}

double Calibration::p_value(double bag_score, std::size_t images) const {
  const auto count = static_cast<double>(clean_.size());
  // The calibration's own mean is uncertain too, and acts as one more shift.
  NullModel null{.images = static_cast<double>(images),
                 .shift_variance = shared_variance_ + 1 / count};
  const double scale = std::sqrt(1 - shared_variance_) / deviation_;
  for (const float score : clean_) null.own.push_back((score - mean_) * scale);
  // So is its deviation, which Student's distribution allows for.
  return student_tail(null.deviate((bag_score - mean_) / deviation_), count - 1);
}

}  // namespace stegpool
