#include "stegpool/embed/trellis_layer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "stegpool/core/interrupt.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/random.h"
#include "stegpool/embed/trellis_kernel.h"

namespace stegpool {
namespace {

double flip_entropy(std::size_t cost) {
  static const auto table = [] {
    std::array<float, kWetFlip> bits{};
    for (std::size_t c = 0; c < bits.size(); ++c) {
      const double log_odds = static_cast<double>(c) / kFlipCostScale;
      const double odds = std::exp(-log_odds);
      bits[c] = static_cast<float>((std::log1p(odds) + log_odds * odds / (1 + odds)) / M_LN2);
    }
    return bits;
  }();
  return table[cost];
}

}  // namespace

FlipCostCounts::FlipCostCounts(std::span<const FlipCost> costs) : counts_(kWetFlip + 1) {
  for (const FlipCost cost : costs) ++counts_[cost];
}

double FlipCostCounts::entropy() const {
  double bits = 0;
  for (std::size_t cost = 0; cost < kWetFlip; ++cost) bits += counts_[cost] * flip_entropy(cost);
  return bits;
}

FlipCost FlipCostCounts::useful_limit(std::size_t bits) const {
  constexpr double kEntropyKept = 0.997;
  constexpr std::size_t kElementsPerBit = 4;
  double missing_entropy = kEntropyKept * entropy();
  std::size_t elements = 0;
  for (FlipCost cost = 0; cost < kHighestFlipCost; ++cost) {
    missing_entropy -= counts_[cost] * flip_entropy(cost);
    elements += counts_[cost];
    if (missing_entropy <= 0 && elements >= kElementsPerBit * bits) return cost;
  }
  return kHighestFlipCost;
}

/// The Viterbi algorithm over one segment, a window at a time so that its memory is fixed.
class TrellisLayer::Search {
 public:
  Search(const TrellisLayer& code, const Segment& segment, std::span<const FlipCost> costs,
         FlipCost limit)
      : code_(code), segment_(segment), costs_(costs), limit_(limit) {}

  std::optional<std::vector<std::uint32_t>> run(ByteView difference) && {
    std::size_t row = segment_.first_row;
    while (row < segment_.end_row) {
      check_interrupt();
      while (row + row_ends_.size() < segment_.end_row && steps_.size() < kWindowSteps) {
        add_row(row + row_ends_.size());
      }
      const std::size_t rows = row_ends_.size();
      const TrellisWindow window{code_.height_, state_, steps_, row_ends_,
                                 difference.subspan(row, rows)};
      kept_.resize(
          std::max(kept_.size(), std::min(2 * steps_.size(), kMostSteps) * step_bytes() + 8));
      const std::optional<std::uint32_t> last_state = viterbi_forward(window, kept_.data());
      if (!last_state) return std::nullopt;
      // The path's last rows were chosen without knowing what follows: search them again.
      const std::size_t settled =
          row + rows == segment_.end_row ? rows : rows - std::min(kLookAheadRows, rows / 2);
      trace_back(window, *last_state, settled);
      drop_rows(settled);
      row += settled;
    }
    return std::move(flips_);
  }

 private:
  static constexpr std::size_t kWindowSteps = 16384;
  static constexpr std::size_t kWidestRow = 1024;
  static constexpr std::size_t kMostSteps = kWindowSteps + kWidestRow;
  static constexpr std::size_t kLookAheadRows = 64;

  std::size_t step_bytes() const { return std::size_t{1} << (code_.height_ - 3); }

  void add_row(std::size_t row) {
    const std::size_t begin = code_.row_start(segment_, row);
    const std::size_t end = code_.row_start(segment_, row + 1);
    const std::size_t period = std::min(kWidestRow, code_.columns_.size());
    for (std::size_t first = begin; first < std::min(end, begin + period); ++first) {
      // In a wide row columns repeat, and only the cheapest of each kind is of use.
      std::size_t best = first;
      for (std::size_t next = first + period; next < end; next += period) {
        if (costs_[next] < costs_[best]) best = next;
      }
      if (costs_[best] > limit_) continue;
      steps_.push_back({code_.column(best), costs_[best]});
      elements_.push_back(best);
    }
    row_ends_.push_back(steps_.size());
  }

  void trace_back(const TrellisWindow& window, std::uint32_t state, std::size_t settled) {
    for (std::size_t row = row_ends_.size(); row-- > 0;) {
      if (row + 1 == settled) state_ = state;
      state = 2 * state + window.targets[row];
      for (std::size_t step = row_ends_[row]; step-- > (row == 0 ? 0 : row_ends_[row - 1]);) {
        const std::uint32_t index = state_index(state, window.height);
        if ((kept_[step * step_bytes() + index / 8] >> index % 8 & 1) != 0) continue;
        state ^= steps_[step].column;
        if (row < settled) flips_.push_back(elements_[step]);
      }
    }
  }

  void drop_rows(std::size_t count) {
    const std::uint32_t steps = row_ends_[count - 1];
    steps_.erase(steps_.begin(), steps_.begin() + steps);
    elements_.erase(elements_.begin(), elements_.begin() + steps);
    row_ends_.erase(row_ends_.begin(), row_ends_.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::uint32_t& end : row_ends_) end -= steps;
  }

  const TrellisLayer& code_;
  Segment segment_;
  std::span<const FlipCost> costs_;
  FlipCost limit_;
  std::uint32_t state_ = 0;
  std::vector<TrellisStep> steps_;
  std::vector<std::uint32_t> elements_;
  std::vector<std::uint32_t> row_ends_;
  Buffer<std::uint8_t> kept_;
  std::vector<std::uint32_t> flips_;
};

TrellisLayer::TrellisLayer(std::size_t size, std::size_t bits, int height)
    : size_(size), bits_(bits), height_(height), columns_(std::size_t{1} << (height - 2)) {
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i] = 1 + 2 * (i + columns_.size());
  Random(Seed{static_cast<std::uint64_t>(height)}).shuffle(columns_);

  constexpr std::size_t kShortestSegment = 8192;
  constexpr std::size_t kMostSegments = 16;
  const std::size_t count = std::clamp<std::size_t>(bits / kShortestSegment, 1, kMostSegments);
  for (std::size_t s = 0; s < count && bits > 0; ++s) {
    segments_.push_back({s * bits / count, (s + 1) * bits / count});
  }
}

std::size_t TrellisLayer::row_start(const Segment& segment, std::size_t row) const {
  // The band starts half its height early. Otherwise the first row would rest on one block of
  // elements, which might all be wet, and the last on far more than it needs.
  const std::size_t block = row == segment.first_row ? row : row + height_ / 2;
  return std::min(block, segment.end_row) * size_ / bits_;
}

Bytes TrellisLayer::syndrome(ByteView elements, int plane) const {
  Bytes bits(bits_);
  parallel_for(segments_.size(), [&](std::size_t s) {
    const Segment& segment = segments_[s];
    std::size_t element = row_start(segment, segment.first_row);
    unsigned state = 0;
    for (std::size_t row = segment.first_row; row < segment.end_row; ++row, state /= 2) {
      for (const std::size_t end = row_start(segment, row + 1); element < end; ++element) {
        state ^= column(element) * (elements[element] >> plane & 1U);
      }
      bits[row] = state % 2;
    }
  });
  return bits;
}

std::optional<std::vector<std::uint32_t>> TrellisLayer::solve(std::span<const FlipCost> costs,
                                                              ByteView difference) const {
  const FlipCost limit = FlipCostCounts(costs).useful_limit(bits_);
  std::vector<std::optional<std::vector<std::uint32_t>>> found(segments_.size());
  parallel_for(segments_.size(), [&](std::size_t s) {
    found[s] = Search(*this, segments_[s], costs, limit).run(difference);
    if (!found[s]) found[s] = Search(*this, segments_[s], costs, kHighestFlipCost).run(difference);
  });
  std::vector<std::uint32_t> flips;
  for (const auto& part : found) {
    if (!part) return std::nullopt;
    flips.insert(flips.end(), part->begin(), part->end());
  }
  return flips;
}

}  // namespace stegpool
