#include "stegpool/workflow/policy/judges.h"

#include <algorithm>
#include <numeric>

#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/learn/normaliser.h"
#include "stegpool/learn/ridge.h"
#include "stegpool/net/optimiser.h"
#include "stegpool/workflow/policy/cooccurrences.h"
#include "stegpool/workflow/policy/pixel_detector.h"

namespace stegpool {
namespace {

struct DetectorPhase {
  std::size_t steps;
  std::size_t side;
  net::Statistics statistics;
  double peak_rate;
};

void train_on_pairs(net::Network& detector, const GreyPairs& pairs, const DetectorPhase& phase,
                    Seed seed) {
  std::vector<net::Pass> passes = shard_passes(detector);
  net::Adam adam(detector, kDetectorDecay);
  Progress progress("training a detector", phase.steps);
  for (std::size_t step = 0; step < phase.steps; ++step, progress.advance()) {
    parallel_for(passes.size(), [&](std::size_t shard) {
      Random random(seed.with(step).with(shard));
      net::Tensor& input = passes[shard].input(2 * kPairsInShard, phase.side, phase.side);
      for (std::size_t i = 0; i < kPairsInShard; ++i) {
        const std::size_t drawn = random.below(pairs.size());
        const Crop crop = Crop::draw(pairs.covers[drawn], phase.side, random);
        crop.cut(pairs.covers[drawn], 0, kDetectorGain, input.item(2 * i));
        crop.cut(pairs.stegos[drawn], 0, kDetectorGain, input.item(2 * i + 1));
      }
      learn_from_pairs(passes[shard], phase.statistics, net::Gradients::kParameters);
    });
    const double done = (static_cast<double>(step) + 0.5) / static_cast<double>(phase.steps);
    adam.step(detector, passes, phase.peak_rate * net::warm_cosine(done));
  }
}

std::vector<float> network_scores(const net::Network& detector, const GreyPairs& pairs) {
  const std::vector<float> covers = pixel_detector_scores(detector, pairs.covers);
  const std::vector<float> stegos = pixel_detector_scores(detector, pairs.stegos);
  std::vector<float> scores;
  for (std::size_t i = 0; i < pairs.size(); ++i)
    scores.insert(scores.end(), {covers[i], stegos[i]});
  return scores;
}

/// A row for each cover, followed by one for its stego image.
Matrix<float> pair_features(const GreyPairs& pairs) {
  Matrix<float> features(2 * pairs.size(), kCooccurrenceCount);
  parallel_for(features.rows(), [&](std::size_t i) {
    cooccurrences((i % 2 == 0 ? pairs.covers : pairs.stegos)[i / 2], features.row(i));
  });
  return features;
}

}  // namespace

net::Network warmed_up_detector(const GreyPairs& pairs, std::size_t steps, Seed seed) {
  net::Network detector = new_pixel_detector(seed.with("weights"));
  train_on_pairs(detector, pairs,
                 {steps, kSmallestGreyCover, net::Statistics::kBatch, kDetectorRate}, seed);
  return detector;
}

PairMistakes network_mistakes(net::Network detector, const JudgeData& data, std::size_t steps,
                              Seed seed) {
  std::size_t side = 2 * kSmallestGreyCover;
  for (const GreyImage& cover : data.fitted.covers) {
    side = std::min({side, cover.rows(), cover.cols()});
  }
  // A batch's own statistics let a cover be compared with its stego image, which a test does not.
  train_on_pairs(detector, data.fitted,
                 {steps, kSmallestGreyCover, net::Statistics::kRunning, kDetectorRate / 2},
                 seed.with("small"));
  train_on_pairs(detector, data.fitted,
                 {divide_up(steps, 4), side, net::Statistics::kRunning, kDetectorRate / 8},
                 seed.with("large"));
  return thresholded_mistakes(network_scores(detector, data.held_out),
                              network_scores(detector, data.tested));
}

PairMistakes cooccurrence_mistakes(const JudgeData& data, Seed seed) {
  const Matrix<float> fitted = pair_features(data.fitted);
  const Matrix<float> held_out = pair_features(data.held_out);
  const Normaliser normaliser = Normaliser::fit(fitted, {}, normalisation("sqrt"), seed);
  TrainingSet set{{fitted.rows() + held_out.rows(), normaliser.width()}, {}, fitted.rows()};
  for (std::size_t i = 0; i < set.rows.rows(); ++i) {
    normaliser.apply(i < set.fitted ? fitted.row(i) : held_out.row(i - set.fitted),
                     set.rows.row(i));
    set.targets.push_back(static_cast<float>(i % 2));
  }
  const std::unique_ptr<Regressor> ridge = fit_ridge(set);
  const auto scores = [&](const Matrix<float>& features) {
    std::vector<float> found(features.rows());
    Buffer<std::int16_t> row(normaliser.width());
    for (std::size_t i = 0; i < found.size(); ++i) {
      normaliser.apply(features.row(i), row);
      found[i] = static_cast<float>(ridge->predict(row));
    }
    return found;
  };
  return thresholded_mistakes(scores(held_out), scores(pair_features(data.tested)));
}

PairMistakes thresholded_mistakes(std::span<const float> held_out, std::span<const float> tested) {
  std::vector<std::size_t> order(held_out.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return held_out[i]; });
  float threshold = held_out[order.back()];
  int gain = 0;  // covers less stego images, among the scores up to here
  int best = 0;
  for (std::size_t i = 0; i + 1 < order.size(); ++i) {
    gain += order[i] % 2 == 0 ? 1 : -1;
    if (gain <= best || held_out[order[i]] == held_out[order[i + 1]]) continue;
    best = gain;
    threshold = std::midpoint(held_out[order[i]], held_out[order[i + 1]]);
  }
  PairMistakes mistakes(tested.size() / 2);
  for (std::size_t i = 0; i < tested.size(); ++i) {
    if ((tested[i] > threshold) != (i % 2 == 1)) mistakes[i / 2] += 0.5;
  }
  return mistakes;
}

}  // namespace stegpool
