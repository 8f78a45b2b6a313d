#include "stegpool/learn/boosting.h"

#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/learn/algebra.h"
#include "stegpool/learn/quantiles.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

constexpr std::array<std::size_t, 3> kSubspaceSizes{128, 256, 512};
constexpr std::size_t kTrialRounds = 12;
constexpr std::size_t kMaxRounds = 600;
/// Boosting stops when this many rounds have lowered the held-out error by less than kLeastGain.
constexpr std::size_t kPatience = 30;
constexpr double kLeastGain = 0.003;
constexpr double kShrinkage = 0.1;
constexpr std::size_t kBendKnots = 9;
constexpr std::size_t kBoostingPiece = 2048;

/// The rounds of a model, with a row for each in every array.
struct Rounds {
  std::size_t subspace = 0;
  double start = 0;
  std::vector<std::uint32_t> features;
  std::vector<float> weights;
  std::vector<float> knots, steps;  ///< the bend: a projection of knots[k] adds steps[k]

  std::size_t count() const { return knots.size() / kBendKnots; }
  void keep(std::size_t rounds) {
    features.resize(rounds * subspace);
    weights.resize(rounds * subspace);
    knots.resize(rounds * kBendKnots);
    steps.resize(rounds * kBendKnots);
  }
  float step(std::size_t round, float projection) const {
    const KnotPlace place = place_among({&knots[round * kBendKnots], kBendKnots}, projection);
    const float* ends = &steps[round * kBendKnots + place.index];
    return ends[0] + place.fraction * (ends[1] - ends[0]);
  }
};

class Boosted final : public Regressor {
 public:
  explicit Boosted(Rounds rounds) : rounds_(std::move(rounds)) {}

  double predict(FeatureRow row) const override {
    const std::vector<float> values(row.begin(), row.end());
    double sum = rounds_.start;
    for (std::size_t round = 0; round < rounds_.count(); ++round) {
      sum += rounds_.step(round, project(round, values) / kStepsPerDeviation);
    }
    return sum;
  }
  void save(TensorFile& file, const std::string& prefix) const override {
    store_number(file, prefix + "start", rounds_.start);
    file.put(prefix + "subspaces", rounds_.features, {rounds_.count(), rounds_.subspace});
    file.put(prefix + "weights", rounds_.weights, {rounds_.count(), rounds_.subspace});
    file.put(prefix + "knots", rounds_.knots, {rounds_.count(), kBendKnots});
    file.put(prefix + "steps", rounds_.steps, {rounds_.count(), kBendKnots});
  }
  std::string choices() const override {
    return fmt::format("{} rounds on {} features each", rounds_.count(), rounds_.subspace);
  }

 private:
  float project(std::size_t round, std::span<const float> values) const {
    const std::uint32_t* features = &rounds_.features[round * rounds_.subspace];
    const float* weights = &rounds_.weights[round * rounds_.subspace];
    std::array<float, 4> sums{};  // independent, so that the additions overlap
    for (std::size_t i = 0; i < rounds_.subspace; i += sums.size()) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < sums.size(); ++k) {
        sums[k] += weights[i + k] * values[features[i + k]];
      }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
  }

  Rounds rounds_;
};

/// The shrunken values at `knots` of the broken line that best maps projections to residuals.
std::vector<double> fit_bend(std::span<const float> knots, std::span<const float> projections,
                             std::span<const float> residuals) {
  std::vector<double> diagonal(kBendKnots, 1e-3), beside(kBendKnots, 0), values(kBendKnots, 0);
  for (std::size_t r = 0; r < projections.size(); ++r) {
    const auto [k, right] = place_among(knots, projections[r]);
    const float left = 1 - right;
    diagonal[k] += left * left;
    diagonal[k + 1] += right * right;
    beside[k] += left * right;
    values[k] += kShrinkage * left * residuals[r];
    values[k + 1] += kShrinkage * right * residuals[r];
  }
  solve_tridiagonal(std::move(diagonal), std::move(beside), values);
  return values;
}

/// A model in the making, with its residuals.
class Booster {
 public:
  Booster(const TrainingSet& data, std::size_t subspace, Seed seed)
      : data_(&data),
        random_(seed),
        residuals_(data.targets),
        columns_(data.rows.rows(), subspace) {
    const auto fitted = std::span(residuals_).first(data.fitted);
    rounds_.subspace = subspace;
    rounds_.start =
        std::accumulate(fitted.begin(), fitted.end(), 0.0) / static_cast<double>(data.fitted);
    for (float& residual : residuals_) residual -= static_cast<float>(rounds_.start);
  }

  void add_round() {
    std::vector<std::size_t> features = random_.sample(data_->rows.cols(), rounds_.subspace);
    std::sort(features.begin(), features.end());
    gather(features);
    const std::vector<float> weights = fit_weights();
    std::vector<float> projections(columns_.rows());
    parallel_pieces(columns_.rows(), kBoostingPiece, [&](std::size_t begin, std::size_t end) {
      matrix_times<float>(block(begin, end), weights, {&projections[begin], end - begin});
    });
    const std::span fitted(projections.data(), data_->fitted);
    std::array<float, kBendKnots> knots{};
    fill_quantiles({fitted.begin(), fitted.end()}, knots);
    const std::vector<double> steps = fit_bend(knots, fitted, residuals_);

    rounds_.features.insert(rounds_.features.end(), features.begin(), features.end());
    rounds_.weights.insert(rounds_.weights.end(), weights.begin(), weights.end());
    rounds_.knots.insert(rounds_.knots.end(), knots.begin(), knots.end());
    rounds_.steps.insert(rounds_.steps.end(), steps.begin(), steps.end());
    take_step(projections);
  }

  double least_error() const { return least_errors_.back(); }

  bool finished() const {
    const std::size_t count = least_errors_.size();
    if (count <= kPatience) return false;
    return count == kMaxRounds ||
           least_error() >= (1 - kLeastGain) * least_errors_[count - 1 - kPatience];
  }

  Rounds best_rounds() const {
    Rounds best = rounds_;
    const auto first = std::find(least_errors_.begin(), least_errors_.end(), least_error());
    best.keep(static_cast<std::size_t>(first - least_errors_.begin()) + 1);
    return best;
  }

 private:
  std::span<const float> block(std::size_t begin, std::size_t end) const {
    return columns_.values().subspan(begin * columns_.cols(), (end - begin) * columns_.cols());
  }

  void gather(std::span<const std::size_t> features) {
    parallel_pieces(columns_.rows(), kBoostingPiece, [&](std::size_t begin, std::size_t end) {
      for (std::size_t r = begin; r < end; ++r) {
        const std::int16_t* row = data_->rows.row(r).data();
        float* gathered = columns_.row(r).data();
        for (const std::size_t c : features) *gathered++ = row[c] * (1 / kStepsPerDeviation);
      }
    });
  }

  /// No intercept: features and residuals are nearly centred, and the bend absorbs the rest.
  std::vector<float> fit_weights() const {
    const std::size_t size = rounds_.subspace;
    Matrix<double> gram(size, size, 0);
    std::vector<double> solution(size, 0);
    const auto sum_piece = [&](std::size_t piece) {
      const std::size_t begin = piece * kBoostingPiece;
      const std::size_t end = std::min(data_->fitted, begin + kBoostingPiece);
      std::pair sums{Matrix<float>(size, size, 0), std::vector<float>(size, 0)};
      add_gram<float>(block(begin, end), 1, sums.first);
      add_weighted_rows<float>(block(begin, end), {&residuals_[begin], end - begin}, 1,
                               sums.second);
      return sums;
    };
    parallel_in_order(divide_up(data_->fitted, kBoostingPiece), sum_piece,
                      [&](std::size_t /*piece*/, const auto& sums) {
                        for (std::size_t i = 0; i < size; ++i) {
                          for (std::size_t j = 0; j <= i; ++j) gram(i, j) += sums.first(i, j);
                          solution[i] += sums.second[i];
                        }
                      });
    // The first term matters when rows are few. The second outweighs the Gram matrix's rounding.
    const double penalty =
        0.1 * static_cast<double>(size) + 1e-3 * static_cast<double>(data_->fitted);
    for (std::size_t i = 0; i < size; ++i) gram(i, i) += penalty;
    solve_positive(std::move(gram), solution);
    return {solution.begin(), solution.end()};
  }

  void take_step(std::span<const float> projections) {
    double error = 0;
    for (std::size_t r = 0; r < residuals_.size(); ++r) {
      residuals_[r] -= rounds_.step(rounds_.count() - 1, projections[r]);
      if (r >= data_->fitted) error += residuals_[r] * residuals_[r];
    }
    least_errors_.push_back(least_errors_.empty() ? error : std::min(error, least_error()));
  }

  const TrainingSet* data_;
  Random random_;
  Rounds rounds_;
  std::vector<float> residuals_;
  Matrix<float> columns_;             ///< the present subspace of every row
  std::vector<double> least_errors_;  ///< on the held-out rows, up to each round
};

}  // namespace

std::unique_ptr<Regressor> fit_boosting(const TrainingSet& data, Seed seed) {
  Progress progress("Boosting", kMaxRounds + (kSubspaceSizes.size() - 1) * kTrialRounds);
  std::optional<Booster> best;
  for (const std::size_t size : kSubspaceSizes) {
    Booster trial(data, std::min(size, data.rows.cols()), seed.with(size));
    for (std::size_t round = 0; round < kTrialRounds; ++round, progress.advance())
      trial.add_round();
    if (!best || trial.least_error() < best->least_error()) best = std::move(trial);
  }
  for (; !best->finished(); progress.advance()) best->add_round();
  return std::make_unique<Boosted>(best->best_rounds());
}

std::unique_ptr<Regressor> load_boosting(const TensorFile& file, const std::string& prefix,
                                         std::size_t width) {
  const TensorFile::Shape& shape = file.shape(prefix + "subspaces");
  require_stored(shape.size() == 2 && shape[0] > 0 && shape[1] > 0 && shape[1] % kRowPadding == 0,
                 prefix + "subspaces");
  return std::make_unique<Boosted>(Rounds{
      .subspace = shape[1],
      .start = stored_number(file, prefix + "start"),
      .features = stored_indices(file, prefix + "subspaces", width),
      .weights = stored_numbers<float>(file, prefix + "weights", shape[0] * shape[1]),
      .knots = stored_numbers<float>(file, prefix + "knots", shape[0] * kBendKnots),
      .steps = stored_numbers<float>(file, prefix + "steps", shape[0] * kBendKnots),
  });
}

}  // namespace stegpool
