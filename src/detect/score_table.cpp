#include "stegpool/detect/score_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "stegpool/core/interrupt.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

constexpr std::array kCurveMembers{&ImageCurves::by_multiplier, &ImageCurves::by_distortion,
                                   &ImageCurves::by_deflection};

/// The weights of four neighbouring points' values at `rate`, which lies between the middle two.
/// Scores are convex in the payload, so straight lines would overstate them. This is a Catmull-Rom
/// spline, whose weights stay small on any grid. At the grid's ends a point repeats.
std::array<double, 4> spline_weights(const std::array<double, 4>& rates, double rate) {
  const double gap = rates[2] - rates[1];
  const double t = (rate - rates[1]) / gap;
  const double rise = t * t * (3 - 2 * t);
  const double first_slope = t * (1 - t) * (1 - t) * gap / (rates[2] - rates[0]);
  const double second_slope = t * t * (t - 1) * gap / (rates[3] - rates[1]);
  std::array weights{-first_slope, 1 - rise - second_slope, rise + first_slope, second_slope};
  if (rates[0] == rates[1]) weights[1] += std::exchange(weights[0], 0);
  if (rates[3] == rates[2]) weights[2] += std::exchange(weights[3], 0);
  return weights;
}

/// One point's part in a drawn score, which should have `share` of that point's variance. The noise
/// of its weighted mean supplies weight^2 / n, and a stored residual the rest.
double weighted_draw(std::span<const float> scores, double weight, double share, Random& random) {
  const auto n = static_cast<double>(scores.size());
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / n;
  const double missing = n * share - weight * weight;
  if (scores.size() == 1 || missing <= 0) return weight * mean;
  const double residual = scores[random.below(scores.size())] - mean;
  return weight * mean + std::sqrt(missing / (n - 1)) * residual;
}

/// [detector][grid.scores_per_cover()]
std::vector<float> score_over_grid(const Embedder& embedder, const Scorer& scorer,
                                   const ScoreGrid& grid, Seed seed) {
  const std::size_t width = grid.scores_per_cover();
  std::vector<float> scores;
  for (std::size_t column = 0; column < width; ++column) {
    check_interrupt();
    const double rate = column == 0 ? 0 : grid.rates[(column - 1) / grid.seeds];
    const std::vector<float> each = scorer(embedder.stego(rate, seed.with(column)));
    if (column == 0) scores.resize(each.size() * width);
    if (each.size() * width != scores.size()) throw Error("the number of scores an image varies");
    for (std::size_t d = 0; d < each.size(); ++d) scores[d * width + column] = each[d];
  }
  return scores;
}

std::vector<ImageCurves> load_curves(const TensorFile& file) {
  const auto capacities = stored_numbers<double>(file, "capacities");
  const auto sizes = stored_numbers<std::uint64_t>(file, "sizes", 2 * capacities.size());
  const auto extents = stored_numbers<std::int32_t>(file, "curve_extents",
                                                    2 * kCurveMembers.size() * capacities.size());
  const auto bits = stored_numbers<float>(file, "curve_bits");
  std::vector<ImageCurves> all(capacities.size());
  auto extent = extents.begin();
  auto next = bits.begin();
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].size = {sizes[2 * i], sizes[2 * i + 1]};
    all[i].capacity = capacities[i];
    for (const auto member : kCurveMembers) {
      const int first_step = *extent++;
      const int length = *extent++;
      require_stored(std::abs(std::int64_t{first_step}) < 100'000 && length >= 0 &&
                         length <= bits.end() - next,
                     "curve_extents");
      all[i].*member = {.first_step = first_step, .bits = {next, next + length}};
      next += length;
    }
  }
  return all;
}

}  // namespace

void ScoreGrid::check() const {
  double last = 0;
  for (const double rate : rates) {
    if (!(rate > last) || !std::isfinite(rate)) {
      throw UsageError("a score table's payloads must be above zero and rise, but {} follows {}",
                       rate, last);
    }
    last = rate;
  }
  if (rates.empty() || seeds == 0) throw UsageError("a score table needs a payload and a seed");
}

ScoreTable::ScoreTable(ScoreGrid grid, std::vector<ImageCurves> curves, std::vector<float> scores)
    : grid_(std::move(grid)), curves_(std::move(curves)), scores_(std::move(scores)) {
  grid_.check();
  const std::size_t each = covers() * grid_.scores_per_cover();
  if (each == 0 || scores_.empty() || scores_.size() % each != 0) {
    throw Error("a score table of {} covers needs {} scores for each detector, and has {}",
                covers(), each, scores_.size());
  }
  detectors_ = scores_.size() / each;
  const auto bad = std::ranges::find_if(scores_, [](float score) { return !std::isfinite(score); });
  if (bad != scores_.end()) {
    throw Error("a score of cover {} is {}; scores must be finite",
                static_cast<std::size_t>(bad - scores_.begin()) * covers() / scores_.size(), *bad);
  }
}

void ScoreTable::append(const ScoreTable& other) {
  if (other.grid_ != grid_ || other.detectors_ != detectors_) {
    throw Error("score tables with different payloads or detectors cannot be joined");
  }
  curves_.insert(curves_.end(), other.curves_.begin(), other.curves_.end());
  scores_.insert(scores_.end(), other.scores_.begin(), other.scores_.end());
}

std::span<const float> ScoreTable::scores(std::size_t cover, std::size_t detector) const {
  const std::size_t width = grid_.scores_per_cover();
  return std::span(scores_).subspan((cover * detectors_ + detector) * width, width);
}

float ScoreTable::draw(std::size_t cover, std::size_t detector, double rate, Random& random) const {
  const std::span<const float> row = scores(cover, detector);
  if (rate <= 0) return row.front();
  const std::vector<double>& rates = grid_.rates;
  rate = std::min(rate, rates.back());
  const auto below = static_cast<std::size_t>(
      std::ranges::count_if(rates, [&](double other) { return other < rate; }));
  // Point 0 is the clean image.
  const std::array points{below == 0 ? 0 : below - 1, below, below + 1,
                          std::min(below + 2, rates.size())};
  std::array<double, 4> near{};
  for (std::size_t k = 0; k < 4; ++k) near[k] = points[k] == 0 ? 0 : rates[points[k] - 1];
  const std::array weights = spline_weights(near, rate);
  const double part = (rate - near[1]) / (near[2] - near[1]);
  const std::array shares{0.0, 1 - part, part, 0.0};
  double score = 0;
  for (std::size_t k = 0; k < 4; ++k) {
    const auto stored =
        points[k] == 0 ? row.first(1) : row.subspan(1 + (points[k] - 1) * grid_.seeds, grid_.seeds);
    score += weighted_draw(stored, weights[k], shares[k], random);
  }
  return static_cast<float>(score);
}

void ScoreTable::save(TensorFile& file) const {
  std::vector<double> capacities;
  std::vector<std::uint64_t> sizes;
  std::vector<std::int32_t> extents;
  std::vector<float> bits;
  for (const ImageCurves& image : curves_) {
    capacities.push_back(image.capacity);
    sizes.insert(sizes.end(), {image.size.elements, image.size.nonzero_ac});
    for (const auto member : kCurveMembers) {
      const PayloadCurve& curve = image.*member;
      extents.insert(extents.end(), {curve.first_step, static_cast<int>(curve.bits.size())});
      bits.insert(bits.end(), curve.bits.begin(), curve.bits.end());
    }
  }
  file.put("rates", grid_.rates);
  file.put("scores", scores_, {covers(), detectors_, grid_.scores_per_cover()});
  file.put("capacities", capacities);
  file.put("sizes", sizes, {covers(), 2});
  file.put("curve_extents", extents, {covers(), kCurveMembers.size(), 2});
  file.put("curve_bits", bits);
}

ScoreTable ScoreTable::load(const TensorFile& file) {
  ScoreGrid grid{.rates = stored_numbers<double>(file, "rates")};
  const TensorFile::Shape& shape = file.shape("scores");
  require_stored(!grid.rates.empty() && shape.size() == 3 && shape[2] > 0, "scores");
  grid.seeds = (shape[2] - 1) / grid.rates.size();
  std::vector<ImageCurves> curves = load_curves(file);
  require_stored(grid.scores_per_cover() == shape[2] && curves.size() == shape[0], "scores");
  return {std::move(grid), std::move(curves), file.get<float>("scores")};
}

ScoreTable tabulate_scores(std::span<const Cover> covers, const Scorer& scorer,
                           const TableOptions& options, Progress* progress) {
  options.grid.check();
  const CostMethod& method = cost_method(options.method);
  std::optional<Progress> own;
  if (progress == nullptr) progress = &own.emplace("Tabulating scores", covers.size());
  std::vector<ImageCurves> curves(covers.size());
  std::vector<std::vector<float>> rows(covers.size());
  parallel_for(covers.size(), [&](std::size_t i) {
    const Embedder embedder(covers[i].load(), method);
    curves[i] = cost_curves(embedder.size(), embedder.profile());
    if (options.deflection) curves[i].by_deflection = deflection_curve(embedder.cover());
    rows[i] = score_over_grid(embedder, scorer, options.grid,
                              options.seed.with("table").with(covers[i].id));
    progress->advance();
  });
  std::vector<float> scores;
  for (const std::vector<float>& row : rows) scores.insert(scores.end(), row.begin(), row.end());
  return {options.grid, std::move(curves), std::move(scores)};
}

}  // namespace stegpool
