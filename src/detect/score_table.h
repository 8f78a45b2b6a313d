#pragma once

#include <span>
#include <string>
#include <vector>

#include "stegpool/detect/detector.h"
#include "stegpool/spread/curves.h"

namespace stegpool {

/// The payloads at which covers are scored.
struct ScoreGrid {
  /// In bpc, rising, and without the zero that is always there. Dense where most shares fall.
  std::vector<double> rates{0.005, 0.01, 0.02, 0.04, 0.07, 0.1,  0.15, 0.2,
                            0.3,   0.4,  0.6,  0.8,  1.0,  1.25, 1.55};
  /// Independent embeddings at each rate. With one, draws between rates vary too little.
  std::size_t seeds = 2;

  /// The clean score, and then the seeds' scores at each rate in turn.
  std::size_t scores_per_cover() const { return 1 + rates.size() * seeds; }
  /// A UsageError unless the rates are positive and rise, and there is a seed.
  void check() const;
  bool operator==(const ScoreGrid&) const = default;
};

/// Stands in for embedding and scoring: for each cover, what the strategies need to know, and its
/// scores from one or more detectors over a grid of payloads.
class ScoreTable {
 public:
  /// `scores` is [cover][detector][grid.scores_per_cover()], and may come from any detector. An
  /// Error if the sizes disagree or a score is not finite.
  ScoreTable(ScoreGrid grid, std::vector<ImageCurves> curves, std::vector<float> scores);
  static ScoreTable load(const TensorFile& file);
  void save(TensorFile& file) const;
  /// Adds the covers of a table with the same grid and detectors.
  void append(const ScoreTable& other);

  const ScoreGrid& grid() const { return grid_; }
  std::size_t covers() const { return curves_.size(); }
  std::size_t detectors() const { return detectors_; }
  const ImageCurves& curves(std::size_t cover) const { return curves_[cover]; }
  std::span<const float> scores(std::size_t cover, std::size_t detector = 0) const;

  /// A score as a fresh embedding of `rate` bpc would give it: the interpolated mean, plus stored
  /// residuals from both sides that restore the variance. At zero and on the grid it is a real
  /// score. Rates past the grid count as its last.
  float draw(std::size_t cover, std::size_t detector, double rate, Random& random) const;

 private:
  ScoreGrid grid_;
  std::vector<ImageCurves> curves_;
  std::vector<float> scores_;
  std::size_t detectors_ = 0;
};

struct TableOptions {
  std::string method = "juniward";
  ScoreGrid grid;
  bool deflection = true;  ///< whether to measure what the `dels` strategy needs
  Seed seed;
};

class Progress;

/// A row for each cover, in the order given. Without `progress` it shows its own.
ScoreTable tabulate_scores(std::span<const Cover> covers, const Scorer& scorer,
                           const TableOptions& options, Progress* progress = nullptr);

}  // namespace stegpool
