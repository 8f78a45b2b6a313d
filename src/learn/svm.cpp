#include "stegpool/learn/svm.h"

#include <numeric>

#include "stegpool/core/interrupt.h"
#include "stegpool/learn/algebra.h"

namespace stegpool {
namespace {

constexpr int kMaxNewtonSteps = 100;
constexpr int kMaxLineSteps = 20;

/// Rows are stored as y * (x, 1), so that a row's margin is its product with (w, bias). Only rows
/// with a margin below 1 are active, and on them the problem is least squares.
class SvmSolver {
 public:
  SvmSolver(std::span<const float> negatives, std::span<const float> positives, std::size_t width)
      : rows_((negatives.size() + positives.size()) / width, width + 1),
        solution_(width + 1, 0),
        margins_(rows_.rows(), 0),
        active_(rows_.rows(), 1),
        gram_(width + 1, width + 1, 0),
        sum_(width + 1, 0) {
    double* next = rows_.data();
    for (const double sign : {-1.0, 1.0}) {
      const std::span<const float> values = sign < 0 ? negatives : positives;
      for (std::size_t first = 0; first < values.size(); first += width) {
        for (const float value : values.subspan(first, width)) *next++ = sign * value;
        *next++ = sign;
      }
    }
    count_rows(rows_.values(), 1);
  }

  LinearClassifier solve(double cost) {
    const double penalty = 1 / (2 * cost);
    std::vector<double> changes(rows_.rows());
    for (int step = 0; step < kMaxNewtonSteps; ++step) {
      check_interrupt();
      const std::vector<double> direction = newton_direction(penalty);
      matrix_times<double>(rows_.values(), direction, changes);
      const double length = line_minimum(direction, changes, penalty);
      for (std::size_t c = 0; c < solution_.size(); ++c) solution_[c] += length * direction[c];
      for (std::size_t r = 0; r < margins_.size(); ++r) margins_[r] += length * changes[r];
      if (!update_active_rows()) break;
    }
    return {.weights = {solution_.begin(), solution_.end() - 1}, .bias = solution_.back()};
  }

 private:
  void count_rows(std::span<const double> rows, double sign) {
    add_gram(rows, sign, gram_);
    add_weighted_rows<double>(rows, std::vector<double>(rows.size() / sum_.size(), 1), sign, sum_);
  }

  std::vector<double> newton_direction(double penalty) const {
    Matrix<double> hessian = gram_;
    const std::size_t bias = sum_.size() - 1;
    for (std::size_t c = 0; c < bias; ++c) hessian(c, c) += penalty;
    hessian(bias, bias) += 1e-9;  // the bias is free, but no row may be active
    std::vector<double> direction = sum_;
    solve_positive(std::move(hessian), direction);
    for (std::size_t c = 0; c <= bias; ++c) direction[c] -= solution_[c];
    return direction;
  }

  /// Along a line the objective is convex and piecewise quadratic: Newton's method in a bracket.
  double line_minimum(std::span<const double> direction, std::span<const double> changes,
                      double penalty) const {
    const auto weights = direction.first(direction.size() - 1);
    const double along = std::inner_product(weights.begin(), weights.end(), solution_.begin(), 0.0);
    const double square = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
    double low = 0, high = 1e6, length = 1;
    for (int step = 0; step < kMaxLineSteps; ++step) {
      double slope = penalty * (along + length * square);
      double curvature = penalty * square;
      for (std::size_t r = 0; r < margins_.size(); ++r) {
        const double shortfall = 1 - margins_[r] - length * changes[r];
        const double change = changes[r] * static_cast<double>(shortfall > 0);
        slope -= shortfall * change;
        curvature += change * change;
      }
      if (std::abs(slope) <= 1e-2 * curvature * length) break;
      (slope < 0 ? low : high) = length;
      length -= slope / curvature;
      if (!(length > low && length < high)) length = (low + high) / 2;
    }
    return length;
  }

  /// Whether any row entered or left. Few do after the first steps, so the sums are only amended.
  bool update_active_rows() {
    entering_.clear();
    leaving_.clear();
    for (std::size_t r = 0; r < margins_.size(); ++r) {
      const char active = margins_[r] < 1 ? 1 : 0;
      if (active == active_[r]) continue;
      active_[r] = active;
      std::vector<double>& changed = active != 0 ? entering_ : leaving_;
      changed.insert(changed.end(), rows_.row(r).begin(), rows_.row(r).end());
    }
    count_rows(entering_, 1);
    count_rows(leaving_, -1);
    return !entering_.empty() || !leaving_.empty();
  }

  Matrix<double> rows_;
  std::vector<double> solution_, margins_;
  std::vector<char> active_;
  Matrix<double> gram_;      ///< of the active rows
  std::vector<double> sum_;  ///< of the active rows
  std::vector<double> entering_, leaving_;
};

}  // namespace

double LinearClassifier::decision(std::span<const float> row) const {
  return std::transform_reduce(weights.begin(), weights.end(), row.begin(), bias);
}

std::vector<LinearClassifier> fit_svms(std::span<const float> negatives,
                                       std::span<const float> positives, std::size_t width,
                                       std::span<const double> costs) {
  SvmSolver solver(negatives, positives, width);
  std::vector<LinearClassifier> classifiers;
  classifiers.reserve(costs.size());
  for (const double cost : costs) classifiers.push_back(solver.solve(cost));
  return classifiers;
}

}  // namespace stegpool
