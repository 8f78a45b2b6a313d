#include "stegpool/detect/detector_data.h"

#include <algorithm>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"

namespace stegpool {
namespace {

/// The normaliser is fitted on about this many rows, which alone are ever held as floats.
constexpr std::size_t kNormaliserRows = 4096;

/// Says which cover and payload each row holds, and makes the rows.
class RowMaker {
 public:
  RowMaker(std::span<const Cover> covers, const DetectorOptions& options)
      : options_(options),
        features_(feature_set(options.features)),
        method_(cost_method(options.method)),
        payloads_(options.payloads),
        covers_(covers.begin(), covers.end()) {
    // The first row is then a clean one, however few rows the normaliser sees.
    std::ranges::stable_sort(payloads_, {}, [](const Payload& p) { return p.amount > 0; });
    std::ranges::sort(covers_, {}, &Cover::id);
    Random(options.seed.with("held out")).shuffle(covers_);
    versions_ = std::clamp<std::size_t>(options.max_rows / covers_.size(), 2, payloads_.size());
    covers_.resize(std::clamp(options.max_rows / versions_, kLeastDetectorCovers, covers_.size()));
  }

  std::size_t covers() const { return covers_.size(); }
  std::size_t versions() const { return versions_; }
  const FeatureSet& features() const { return features_; }

  /// Calls `take(row, rate, features)` for every version of the covers from `begin` to `end`.
  template <class Take>
  void make(std::size_t begin, std::size_t end, Progress& progress, Take take) const {
    parallel_for(end - begin, [&](std::size_t i) {
      const Cover& cover = covers_[begin + i];
      const Embedder embedder(cover.load(), method_);
      Buffer<float> values(features_.size);
      for (std::size_t version = 0; version < versions_; ++version) {
        check_interrupt();
        const std::size_t row = (begin + i) * versions_ + version;
        const double rate = embedder.rate(payloads_[row % payloads_.size()]);
        const Seed seed = options_.seed.with("detector").with(cover.id).with(version);
        features_.extract(embedder.stego(rate, seed), values);
        take(row, static_cast<float>(rate), values);
      }
      progress.advance();
    });
  }

 private:
  const DetectorOptions& options_;
  const FeatureSet& features_;
  const CostMethod& method_;
  std::vector<Payload> payloads_;
  std::vector<Cover> covers_;
  std::size_t versions_;
};

void require_trainable(std::span<const Cover> covers, const DetectorOptions& options) {
  if (covers.size() < kLeastDetectorCovers) {
    throw Error("a detector needs at least {} different covers, and has {}; add more",
                kLeastDetectorCovers, covers.size());
  }
  const auto zeros = std::ranges::count(options.payloads, 0.0, &Payload::amount);
  if (zeros == 0 || zeros == std::ssize(options.payloads)) {
    throw UsageError("a detector's payloads must include zero and at least one other");
  }
}

std::vector<float> row_weights(std::span<const float> rates, double focus) {
  std::vector<float> weights;
  if (focus == 0) return weights;
  for (const float rate : rates)
    weights.push_back(static_cast<float>(1 / (1 + std::pow(rate / focus, 2))));
  return weights;
}

}  // namespace

std::vector<Payload> paper_payloads() {
  std::vector<Payload> payloads;
  for (int tenths = 0; tenths <= 10; ++tenths) {
    payloads.push_back({tenths / 10.0, Payload::Unit::kBpc});
  }
  return payloads;
}

DetectorData extract_detector_data(std::span<const Cover> covers, const DetectorOptions& options) {
  require_trainable(covers, options);
  const Normalisation& kind = normalisation(options.normalisation);
  const RowMaker maker(covers, options);
  const std::size_t fitted = maker.covers() - divide_up(maker.covers(), 10);
  const std::size_t sampled = std::min(fitted, divide_up(kNormaliserRows, maker.versions()));
  Progress progress("Embedding and extracting", maker.covers());

  std::vector<float> targets(maker.covers() * maker.versions());
  Matrix<float> sample(sampled * maker.versions(), maker.features().size);
  maker.make(0, sampled, progress, [&](std::size_t row, float rate, std::span<const float> values) {
    targets[row] = rate;
    std::ranges::copy(values, sample.row(row).begin());
  });
  std::vector<std::size_t> clean;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    if (targets[row] == 0) clean.push_back(row);
  }
  Normaliser normaliser = Normaliser::fit(sample, clean, kind, options.seed.with("normaliser"));

  Matrix<std::int16_t> rows(targets.size(), normaliser.width());
  parallel_for(sample.rows(), [&](std::size_t r) { normaliser.apply(sample.row(r), rows.row(r)); });
  sample = {};
  maker.make(sampled, maker.covers(), progress,
             [&](std::size_t row, float rate, std::span<const float> values) {
               targets[row] = rate;
               normaliser.apply(values, rows.row(row));
             });
  std::vector<float> weights = row_weights(targets, options.focus);
  return {&maker.features(),
          std::move(normaliser),
          {std::move(rows), std::move(targets), fitted * maker.versions(), std::move(weights)}};
}

}  // namespace stegpool
