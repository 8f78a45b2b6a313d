#include "stegpool/learn/normaliser.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "stegpool/core/names.h"
#include "stegpool/core/parallel.h"
#include "stegpool/learn/quantiles.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

constexpr std::array<Normalisation, 3> kNormalisations{{
    {.name = "standard", .square_roots = false, .uniformise = false},
    {.name = "sqrt", .square_roots = true, .uniformise = false},
    {.name = "uniform", .square_roots = false, .uniformise = true},
}};

constexpr std::size_t kGroupSize = 4;
constexpr std::size_t kDistributionKnots = 9;
constexpr std::size_t kColumnsAtOnce = 256;

std::vector<std::uint32_t> varying_columns(const Matrix<float>& sample) {
  std::vector<std::uint32_t> varying;
  for (std::uint32_t c = 0; c < sample.cols(); ++c) {
    std::size_t r = 1;
    while (r < sample.rows() && sample(r, c) == sample(0, c)) ++r;
    if (r < sample.rows()) varying.push_back(c);
  }
  return varying;
}

void divide_groups_by_sum(std::span<float> values) {
  for (std::size_t first = 0; first + kGroupSize <= values.size(); first += kGroupSize) {
    const auto group = values.subspan(first, kGroupSize);
    const float sum = std::accumulate(group.begin(), group.end(), 0.0F);
    for (float& value : group) value = sum > 0 ? value / sum : 0;
  }
}

}  // namespace

std::span<const Normalisation> normalisations() { return kNormalisations; }

const Normalisation& normalisation(std::string_view name) {
  return find_named(kNormalisations, "normalisation", name);
}

Normaliser Normaliser::fit(const Matrix<float>& sample, std::span<const std::size_t> covers,
                           const Normalisation& kind, Seed seed) {
  Normaliser fitted;
  fitted.kind_ = &kind;
  fitted.kept_ = varying_columns(sample);
  if (fitted.kept_.empty()) throw Error("all images have the same features; use real photographs");
  if (kind.uniformise) Random(seed).shuffle(fitted.kept_);

  Matrix<float> values(sample.rows(), fitted.kept());
  parallel_for(sample.rows(), [&](std::size_t r) { fitted.select(sample.row(r), values.row(r)); });
  if (kind.uniformise) {
    fitted.fit_distributions(values, covers);
    parallel_for(sample.rows(), [&](std::size_t r) { fitted.uniformise(values.row(r)); });
  }
  fitted.fit_moments(values);
  return fitted;
}

void Normaliser::fit_distributions(const Matrix<float>& values,
                                   std::span<const std::size_t> covers) {
  knots_.resize(kept() * kDistributionKnots);
  parallel_pieces(kept(), kColumnsAtOnce, [&](std::size_t begin, std::size_t end) {
    std::vector<float> column(covers.size());
    for (std::size_t c = begin; c < end; ++c) {
      for (std::size_t i = 0; i < covers.size(); ++i) column[i] = values(covers[i], c);
      fill_quantiles(column, std::span(knots_).subspan(c * kDistributionKnots, kDistributionKnots));
    }
  });
}

void Normaliser::fit_moments(const Matrix<float>& values) {
  mean_.resize(kept());
  scale_.resize(kept());
  const auto count = static_cast<double>(values.rows());
  parallel_pieces(kept(), kColumnsAtOnce, [&](std::size_t begin, std::size_t end) {
    std::array<double, kColumnsAtOnce> sum{}, squares{};
    for (std::size_t r = 0; r < values.rows(); ++r) {
      for (std::size_t c = begin; c < end; ++c) {
        const double offset = values(r, c) - values(0, c);  // keeps small variances exact
        sum[c - begin] += offset;
        squares[c - begin] += offset * offset;
      }
    }
    for (std::size_t c = begin; c < end; ++c) {
      const double offset = sum[c - begin] / count;
      const double variance = squares[c - begin] / count - offset * offset;
      mean_[c] = static_cast<float>(values(0, c) + offset);
      scale_[c] =
          variance > 1e-30 ? kStepsPerDeviation / std::sqrt(static_cast<float>(variance)) : 0;
    }
  });
}

void Normaliser::select(std::span<const float> features, std::span<float> values) const {
  for (std::size_t c = 0; c < kept(); ++c) values[c] = features[kept_[c]];
  if (kind_->square_roots) {
    for (float& value : values) value = std::copysign(std::sqrt(std::abs(value)), value);
  }
  if (kind_->uniformise) divide_groups_by_sum(values);
}

void Normaliser::uniformise(std::span<float> values) const {
  for (std::size_t c = 0; c < kept(); ++c) {
    const KnotPlace place =
        place_among({&knots_[c * kDistributionKnots], kDistributionKnots}, values[c]);
    values[c] = static_cast<float>(place.index) + place.fraction;
  }
}

void Normaliser::apply(std::span<const float> features, std::span<std::int16_t> row) const {
  Buffer<float> values(kept());
  select(features, values);
  if (kind_->uniformise) uniformise(values);
  constexpr float kLimit = 32767;
  for (std::size_t c = 0; c < kept(); ++c) {
    // In this order, min and max also turn NaN into a number.
    const float steps = std::min(kLimit, std::max(-kLimit, (values[c] - mean_[c]) * scale_[c]));
    row[c] = static_cast<std::int16_t>(steps + std::copysign(0.5F, steps));
  }
  std::fill(row.begin() + static_cast<std::ptrdiff_t>(kept()), row.end(), 0);
}

void Normaliser::save(TensorFile& file, const std::string& prefix) const {
  file.set_text(prefix + "normalisation", std::string(kind_->name));
  file.put(prefix + "kept", kept_);
  if (kind_->uniformise) file.put(prefix + "quantiles", knots_, {kept(), kDistributionKnots});
  file.put(prefix + "mean", mean_);
  file.put(prefix + "scale", scale_);
}

Normaliser Normaliser::load(const TensorFile& file, const std::string& prefix, std::size_t inputs) {
  Normaliser loaded;
  loaded.kind_ = &stored_choice(file, prefix + "normalisation", kNormalisations);
  loaded.kept_ = stored_indices(file, prefix + "kept", inputs);
  require_stored(!loaded.kept_.empty(), prefix + "kept");
  if (loaded.kind_->uniformise) {
    loaded.knots_ =
        stored_numbers<float>(file, prefix + "quantiles", loaded.kept() * kDistributionKnots);
  }
  loaded.mean_ = stored_numbers<float>(file, prefix + "mean", loaded.kept());
  loaded.scale_ = stored_numbers<float>(file, prefix + "scale", loaded.kept());
  return loaded;
}

}  // namespace stegpool
