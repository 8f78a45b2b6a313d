#include "stegpool/detect/response.h"

#include <algorithm>
#include <cmath>

#include "stegpool/core/error.h"

namespace stegpool {

Response Response::of(const ScoreTable& table, std::size_t detector) {
  const ScoreGrid& grid = table.grid();
  const auto mean_score = [&](std::size_t first, std::size_t count) {
    double sum = 0;
    for (std::size_t cover = 0; cover < table.covers(); ++cover) {
      for (const float score : table.scores(cover, detector).subspan(first, count)) sum += score;
    }
    return sum / static_cast<double>(count * table.covers());
  };
  Response response;
  response.rates_ = {0};
  response.scores_ = {mean_score(0, 1)};
  for (std::size_t i = 0; i < grid.rates.size(); ++i) {
    // Long steps keep the curve's own noise out of its slopes.
    if (grid.rates[i] < response.rates_.back() + 0.099) continue;
    const double score = mean_score(1 + i * grid.seeds, grid.seeds);
    if (score <= response.scores_.back()) continue;
    response.rates_.push_back(grid.rates[i]);
    response.scores_.push_back(score);
  }
  if (response.rates_.size() < 2) {
    throw Error("the detector's score does not rise with the payload; use more covers");
  }
  return response;
}

Response Response::load(const TensorFile& file) {
  Response response;
  response.rates_ = file.get<double>("response.rates");
  response.scores_ = file.get<double>("response.scores");
  const auto rises = [](const std::vector<double>& values) {
    const auto falls = [](double a, double b) { return !(a < b && std::isfinite(b - a)); };
    return values.size() >= 2 &&
           std::adjacent_find(values.begin(), values.end(), falls) == values.end();
  };
  if (response.rates_.size() != response.scores_.size() || !rises(response.rates_) ||
      !rises(response.scores_)) {
    throw Error("the model's response curve is damaged");
  }
  return response;
}

void Response::save(TensorFile& file) const {
  file.put("response.rates", rates_);
  file.put("response.scores", scores_);
}

double Response::rate_at(double score) const {
  const auto above = std::upper_bound(scores_.begin() + 1, scores_.end() - 1, score);
  const auto i = static_cast<std::size_t>(above - scores_.begin());
  const double part = (score - scores_[i - 1]) / (scores_[i] - scores_[i - 1]);
  return std::min(std::lerp(rates_[i - 1], rates_[i], part), std::log2(3));
}

}  // namespace stegpool
