#include "stegpool/detect/parzen_pooler.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "stegpool/core/parallel.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

constexpr std::array kWindowWidths{1.0, 2.0, 4.0, 8.0};
constexpr std::array kSvmCosts{0.01, 0.1, 1.0, 10.0, 100.0};

/// The histograms of one class: those of the fitted bags, and then of the held-out ones.
struct ClassHistograms {
  ClassHistograms(const ParzenWindows& windows, const ScoreBags& first, const ScoreBags& second)
      : all(first.size() + second.size(), kParzenCentres), fitted_rows(first.size()) {
    parallel_pieces(all.rows(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const auto scores = i < fitted_rows ? first[i] : second[i - fitted_rows];
        std::ranges::copy(windows.histogram(scores), all.row(i).begin());
      }
    });
  }
  std::span<const float> fitted() const { return all.values().first(fitted_rows * kParzenCentres); }

  Matrix<float> all;
  std::size_t fitted_rows;
};

/// P_E on the held-out bags. Large bags often have none wrong, and then the SVM's loss decides.
using HeldOutFaults = std::pair<double, double>;

HeldOutFaults held_out_faults(const LinearClassifier& svm, const ClassHistograms& cover,
                              const ClassHistograms& stego) {
  HeldOutFaults faults;
  for (const ClassHistograms* bags : {&cover, &stego}) {
    double wrong = 0, loss = 0;
    for (std::size_t i = bags->fitted_rows; i < bags->all.rows(); ++i) {
      const double margin = (bags == &stego ? 1 : -1) * svm.decision(bags->all.row(i));
      wrong += margin <= 0 ? 1 : 0;
      loss += std::pow(std::max(0.0, 1 - margin), 2);
    }
    const auto count = static_cast<double>(bags->all.rows() - bags->fitted_rows);
    faults.first += wrong / count;
    faults.second += loss / count;
  }
  return faults;
}

}  // namespace

std::vector<ParzenWindows> candidate_windows(const PoolerData& data) {
  float least = std::numeric_limits<float>::max();
  float greatest = -least;
  for (const LabelledBags* part : {&data.fitted, &data.held_out}) {
    for (const ScoreBags* bags : {&part->cover, &part->stego}) {
      for (const float score : bags->values()) {
        least = std::min(least, score);
        greatest = std::max(greatest, score);
      }
    }
  }
  const double range = greatest > least ? static_cast<double>(greatest) - least : 1;
  std::vector<ParzenWindows> candidates;
  candidates.reserve(kWindowWidths.size());
  for (const double width : kWindowWidths) {
    candidates.push_back({.first = least, .spacing = range / (kParzenCentres - 1), .width = width});
  }
  return candidates;
}

ParzenPooler ParzenPooler::fit(const PoolerData& data) {
  data.check();
  struct Choice {
    ParzenWindows windows;
    std::size_t cost;
    HeldOutFaults faults;
    ClassHistograms cover, stego;
  };
  std::optional<Choice> best;
  for (const ParzenWindows& windows : candidate_windows(data)) {
    ClassHistograms cover(windows, data.fitted.cover, data.held_out.cover);
    ClassHistograms stego(windows, data.fitted.stego, data.held_out.stego);
    std::vector<HeldOutFaults> faults;
    for (const auto& svm : fit_svms(cover.fitted(), stego.fitted(), kParzenCentres, kSvmCosts)) {
      faults.push_back(held_out_faults(svm, cover, stego));
    }
    const auto cost = static_cast<std::size_t>(std::ranges::min_element(faults) - faults.begin());
    if (best && best->faults <= faults[cost]) continue;
    best = Choice{windows, cost, faults[cost], std::move(cover), std::move(stego)};
  }
  return {best->windows, fit_svms(best->cover.all.values(), best->stego.all.values(),
                                  kParzenCentres, {&kSvmCosts[best->cost], 1})
                             .front()};
}

void ParzenPooler::save(TensorFile& file, const std::string& prefix) const {
  file.put(prefix + "windows", std::vector{windows_.first, windows_.spacing, windows_.width});
  file.put(prefix + "weights", svm_.weights);
  store_number(file, prefix + "bias", svm_.bias);
}

ParzenPooler ParzenPooler::load(const TensorFile& file, const std::string& prefix) {
  const auto windows = stored_numbers<double>(file, prefix + "windows", 3);
  require_stored(windows[1] > 0 && windows[2] >= 0.1 && windows[2] <= kParzenCentres,
                 prefix + "windows");
  return {{.first = windows[0], .spacing = windows[1], .width = windows[2]},
          {.weights = stored_numbers<double>(file, prefix + "weights", kParzenCentres),
           .bias = stored_number(file, prefix + "bias")}};
}

}  // namespace stegpool
