#include "stegpool/learn/ridge.h"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/learn/algebra.h"
#include "stegpool/learn/row_kernel.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

constexpr std::array kDefaultPenalties{1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1,
                                       0.3,  1.0,  3.0,  10.0, 30.0, 100.0};
constexpr std::size_t kMaxLanczosSteps = 800;
constexpr std::size_t kStepsBetweenChecks = 20;
/// The fit ends when that many steps lower the objective by less than this fraction.
constexpr double kRidgeTolerance = 1e-3;
constexpr std::size_t kRidgePiece = 256;
/// This many rows stay in the second-level cache between their two uses.
constexpr std::size_t kCachedRows = 8;

class Ridge final : public Regressor {
 public:
  Ridge(std::vector<float> weights, double intercept, double penalty)
      : weights_(std::move(weights)), intercept_(intercept), penalty_(penalty) {}

  double predict(FeatureRow row) const override {
    float product = 0;
    multiply_rows(row, weights_, {&product, 1});
    return intercept_ + product / kStepsPerDeviation;
  }
  void save(TensorFile& file, const std::string& prefix) const override {
    file.put(prefix + "weights", weights_);
    store_number(file, prefix + "intercept", intercept_);
    store_number(file, prefix + "penalty", penalty_);
  }
  std::string choices() const override { return fmt::format("penalty {:g}", penalty_); }

 private:
  std::vector<float> weights_;
  double intercept_, penalty_;
};

double dot_product(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

FeatureRow rows_between(const TrainingSet& data, std::size_t begin, std::size_t end) {
  return data.rows.values().subspan(begin * data.rows.cols(), (end - begin) * data.rows.cols());
}

/// The mean of `value(row)` over the fitted rows, by their weights in the training set.
template <class Value>
double fitted_mean(const TrainingSet& data, Value value) {
  double sum = 0, weight = 0;
  for (std::size_t r = 0; r < data.fitted; ++r) {
    sum += data.weight(r) * value(r);
    weight += data.weight(r);
  }
  return sum / weight;
}

/// The same for the rows themselves, in deviations, each times a factor. `weigh(begin, factors)`
/// fills in the factors of a few rows at a time.
template <class Weigh>
std::vector<float> weighted_mean_row(const TrainingSet& data, Weigh weigh) {
  const std::size_t width = data.rows.cols();
  Matrix<float> sums(divide_up(data.fitted, kRidgePiece), width, 0);
  parallel_pieces(data.fitted, kRidgePiece, [&](std::size_t begin, std::size_t end) {
    std::array<float, kCachedRows> storage{};
    for (std::size_t r = begin; r < end; r += kCachedRows) {
      const std::span weights(storage.data(), std::min(kCachedRows, end - r));
      weigh(r, weights);
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= data.weight(r + i);
      add_rows(rows_between(data, r, r + weights.size()), weights, sums.row(begin / kRidgePiece));
    }
  });
  std::vector<float> mean(width, 0);
  const std::vector<float> ones(sums.rows(), 1);
  double total = 0;
  for (std::size_t r = 0; r < data.fitted; ++r) total += data.weight(r);
  add_weighted_rows<float>(sums.values(), ones,
                           1 / (kStepsPerDeviation * static_cast<float>(total)), mean);
  return mean;
}

/// An orthonormal basis of the Krylov space of the features' covariance and their covariance with
/// the target. In it the covariance is tridiagonal, so each penalty costs next to nothing.
class KrylovSpace {
 public:
  explicit KrylovSpace(const TrainingSet& data) : data_(data) {
    const std::span targets(data.targets.data(), data.fitted);
    mean_target_ = fitted_mean(data, [&](std::size_t r) -> double { return targets[r]; });
    target_variance_ =
        fitted_mean(data, [&](std::size_t r) { return std::pow(targets[r] - mean_target_, 2); });
    mean_row_ = weighted_mean_row(data, [](std::size_t /*begin*/, std::span<float> weights) {
      std::fill(weights.begin(), weights.end(), 1);
    });
    next_ = weighted_mean_row(data, [&](std::size_t begin, std::span<float> weights) {
      for (float& weight : weights) weight = static_cast<float>(targets[begin++] - mean_target_);
    });
    first_length_ = next_length_ = std::sqrt(dot_product(next_, next_));
  }

  std::size_t size() const { return diagonal_.size(); }

  /// False once the space holds the exact solution.
  bool can_grow() const {
    const std::size_t limit = std::min({kMaxLanczosSteps, data_.fitted - 1, data_.rows.cols()});
    return size() < limit && next_length_ > (size() == 0 ? 0 : 1e-7 * diagonal_.front());
  }

  void grow() {
    std::vector<float> direction = std::move(next_);
    for (float& value : direction) value /= static_cast<float>(next_length_);
    basis_.insert(basis_.end(), direction.begin(), direction.end());
    const auto offset = static_cast<float>(dot_product(mean_row_, direction));
    const auto project = [&](std::size_t begin, std::span<float> products) {
      multiply_rows(rows_between(data_, begin, begin + products.size()), direction, products);
      for (float& product : products) product = product / kStepsPerDeviation - offset;
    };
    next_ = weighted_mean_row(data_, project);
    held_out_.resize(held_out_.size() + data_.held_out());
    const auto projected = std::span(held_out_).last(data_.held_out());
    parallel_pieces(projected.size(), kRidgePiece, [&](std::size_t begin, std::size_t end) {
      project(data_.fitted + begin, projected.subspan(begin, end - begin));
    });
    diagonal_.push_back(dot_product(next_, direction));
    // In single precision, one pass leaves the basis visibly skewed.
    remove_basis_from_next();
    remove_basis_from_next();
    next_length_ = std::sqrt(dot_product(next_, next_));
    beside_.push_back(next_length_);
  }

  /// The best weights in the first `count` directions, as coordinates along them.
  std::vector<double> solve(double penalty, std::size_t count) const {
    if (count == 0) return {};
    std::vector<double> diagonal = diagonal_;
    for (double& value : diagonal) value += penalty;
    std::vector<double> solution(count, 0);
    solution.front() = first_length_;
    solve_tridiagonal(std::move(diagonal), beside_, solution);
    return solution;
  }

  double objective(double penalty, std::size_t count) const {
    return target_variance_ - (count == 0 ? 0 : first_length_ * solve(penalty, count).front());
  }

  double held_out_error(double penalty) const {
    const std::vector<float> predictions = combine(held_out_, data_.held_out(), penalty);
    double error = 0;
    for (std::size_t r = 0; r < predictions.size(); ++r) {
      const std::size_t row = data_.fitted + r;
      error += data_.weight(row) * std::pow(mean_target_ + predictions[r] - data_.targets[row], 2);
    }
    return error;
  }

  std::unique_ptr<Regressor> model(double penalty) const {
    std::vector<float> weights = combine(basis_, data_.rows.cols(), penalty);
    const double intercept = mean_target_ - dot_product(weights, mean_row_);
    return std::make_unique<Ridge>(std::move(weights), intercept, penalty);
  }

 private:
  void remove_basis_from_next() {
    std::vector<float> overlaps(size());
    matrix_times<float>(basis_, next_, overlaps);
    add_weighted_rows<float>(basis_, overlaps, -1, next_);
  }

  std::vector<float> combine(std::span<const float> rows, std::size_t width, double penalty) const {
    const std::vector<double> solution = solve(penalty, size());
    std::vector<float> sum(width, 0);
    add_weighted_rows<float>(rows, std::vector<float>(solution.begin(), solution.end()), 1, sum);
    return sum;
  }

  const TrainingSet& data_;
  double mean_target_ = 0, target_variance_ = 0;
  std::vector<float> mean_row_;
  std::vector<float> basis_;     ///< a row for each direction
  std::vector<float> held_out_;  ///< for each direction, the held-out rows' projections on it
  std::vector<double> diagonal_, beside_;
  std::vector<float> next_;
  double first_length_ = 0, next_length_ = 0;
};

double best_penalty(const KrylovSpace& space, std::span<const double> penalties) {
  double best = penalties.front();
  double least = std::numeric_limits<double>::infinity();
  for (const double penalty : penalties) {
    const double error = space.held_out_error(penalty);
    if (error < least) {
      least = error;
      best = penalty;
    }
  }
  return best;
}

bool has_converged(const KrylovSpace& space, double penalty) {
  const double now = space.objective(penalty, space.size());
  const double before = space.objective(penalty, space.size() - kStepsBetweenChecks);
  return before - now <= kRidgeTolerance * now;
}

}  // namespace

std::unique_ptr<Regressor> fit_ridge(const TrainingSet& data, std::span<const double> penalties) {
  if (penalties.empty()) penalties = kDefaultPenalties;
  Progress progress("Fitting ridge regression", kMaxLanczosSteps);
  KrylovSpace space(data);
  while (space.can_grow()) {
    space.grow();
    progress.advance();
    if (space.size() % kStepsBetweenChecks != 0) continue;
    if (has_converged(space, best_penalty(space, penalties))) break;
  }
  return space.model(best_penalty(space, penalties));
}

std::unique_ptr<Regressor> load_ridge(const TensorFile& file, const std::string& prefix,
                                      std::size_t width) {
  return std::make_unique<Ridge>(stored_numbers<float>(file, prefix + "weights", width),
                                 stored_number(file, prefix + "intercept"),
                                 stored_number(file, prefix + "penalty"));
}

}  // namespace stegpool
