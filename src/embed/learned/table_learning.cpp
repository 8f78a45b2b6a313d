#include "stegpool/embed/learned/table_learning.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/net/loss.h"
#include "stegpool/net/optimiser.h"

namespace stegpool {
namespace {

void write_levels(std::size_t word, float low, std::span<float> levels) {
  const std::array level{low, 1.0F};
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = level[(word >> i) & 1U];
}

/// Keeps between 200 and 400 points of a run of any length.
class CurveRecorder {
 public:
  explicit CurveRecorder(const net::Network& network) : network_(network) {
    add_point(std::numeric_limits<double>::quiet_NaN());
  }

  void step(double loss) {
    loss_ += loss;
    if (++curve_.steps - curve_.points.back().step == spacing_) close_point();
  }
  std::size_t steps() const { return curve_.steps; }

  LearningCurve finish() {
    if (curve_.steps != curve_.points.back().step) close_point();
    return std::move(curve_);
  }

 private:
  void close_point() {
    check_interrupt();
    if (!std::isfinite(loss_)) throw Error("training diverged; try a lower --rate");
    add_point(loss_ / static_cast<double>(curve_.steps - curve_.points.back().step));
    loss_ = 0;
    auto& points = curve_.points;
    if (points.size() <= 400) return;
    for (std::size_t i = 1; i <= 200; ++i) {
      points[2 * i].loss = (points[2 * i - 1].loss + points[2 * i].loss) / 2;
      points[i] = std::move(points[2 * i]);
    }
    points.resize(201);
    spacing_ *= 2;
  }

  void add_point(double loss) {
    // A dense layer's bias follows its weights like one more row.
    std::vector<float> unit(network_.inputs() + 1);
    for (std::size_t i = 0; i < unit.size(); ++i) {
      unit[i] = network_.parameters()[i * network_.layers().front().width];
    }
    curve_.points.push_back({curve_.steps, loss, std::move(unit)});
  }

  const net::Network& network_;
  LearningCurve curve_;
  std::size_t spacing_ = 1;
  double loss_ = 0;
};

/// One step of Algorithm 1: the best of all moves of -1, 0 or +1 times `delta` in each weight.
/// Moves tie whenever an input is 0, and then the one that changes the fewest weights wins; taking
/// them in loop order, as printed, never converges. Returns the loss before the move.
double climb(std::span<float> weights, std::span<const float> inputs, float target, double delta) {
  const double error =
      std::inner_product(weights.begin(), weights.end(), inputs.begin(), -double{target});
  const auto direction = [](std::size_t move, std::size_t i) {
    for (; i > 0; --i) move /= 3;
    return static_cast<float>(move % 3) - 1;
  };
  std::pair best(std::numeric_limits<double>::infinity(), 0.0F);
  std::size_t best_move = 0;
  const auto moves = static_cast<std::size_t>(std::lround(std::pow(3, weights.size())));
  for (std::size_t move = 0; move < moves; ++move) {
    float effect = 0;  // a whole number, so ties are exact
    float changed = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      effect += direction(move, i) * inputs[i];
      changed += std::abs(direction(move, i));
    }
    const std::pair rank(std::abs(error + delta * effect), changed);
    if (rank < best) std::tie(best, best_move) = std::pair(rank, move);
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] += static_cast<float>(delta) * direction(best_move, i);
  }
  return error * error / 2;
}

LearningCurve learn_by_climbing(net::Network& unit, const TruthTable& table,
                                const TableSchedule& schedule, Random random) {
  for (float& weight : unit.parameters()) weight = static_cast<float>(2 * random.uniform() - 1);
  CurveRecorder curve(unit);
  std::vector<float> inputs(table.inputs + 1, 1);
  while (curve.steps() < schedule.max_steps) {
    const std::size_t drawn = random.below(table.answers.size());
    write_levels(drawn, 0, std::span(inputs).first(table.inputs));
    curve.step(climb(unit.parameters(), inputs, table.answers[drawn], schedule.rate));
  }
  return curve.finish();
}

/// The cases with an output on the wrong side of the threshold, or so near it that another
/// processor's rounding could matter.
std::vector<std::uint32_t> unsure_cases(const net::Network& network, const TruthTable& table,
                                        float low) {
  constexpr std::size_t kPiece = 8192;
  constexpr std::size_t kRows = 256;
  constexpr float kMargin = 0.02F;
  std::vector<std::vector<std::uint32_t>> found(divide_up(table.answers.size(), kPiece));
  parallel_pieces(table.answers.size(), kPiece, [&](std::size_t begin, std::size_t end) {
    net::Pass pass(network);
    for (std::size_t first = begin; first < end; first += kRows) {
      check_interrupt();
      const std::size_t rows = std::min(kRows, end - first);
      net::Tensor& in = pass.input(rows);
      for (std::size_t i = 0; i < rows; ++i) write_levels(first + i, low, in.item(i));
      const net::Tensor& out = pass.forward();
      for (std::size_t i = 0; i < rows; ++i) {
        bool sure = true;
        for (std::size_t j = 0; j < table.outputs; ++j) {
          const auto side = static_cast<float>(2 * ((table.answers[first + i] >> j) & 1) - 1);
          sure &= side * (out.item(i)[j] - (low + 1) / 2) > kMargin;
        }
        if (!sure) found[begin / kPiece].push_back(static_cast<std::uint32_t>(first + i));
      }
    }
  });
  std::vector<std::uint32_t> all;
  for (const auto& piece : found) all.insert(all.end(), piece.begin(), piece.end());
  return all;
}

/// A quarter of the cases are ones that the last check found wrong. Half have mostly equal bits:
/// among those a parity correlates with each of its inputs, which gives the gradient a way in.
std::size_t draw_mixed(const TruthTable& table, std::span<const std::uint32_t> hard,
                       Random& random) {
  const std::size_t kind = random.below(4);
  if (kind == 0 && !hard.empty()) return hard[random.below(hard.size())];
  std::uint64_t bits = random.next();
  for (std::size_t thinned = 1; thinned < kind; ++thinned) bits &= random.next();
  return bits & (table.answers.size() - 1);
}

LearningCurve learn_by_gradient(net::Network& network, const TruthTable& table,
                                const TableSchedule& schedule, Random random) {
  const bool adaptive = schedule.optimiser == TableOptimiser::kAdam;
  const net::Loss loss = adaptive ? net::squared_hinge : net::squared_error;
  const float low = schedule.zero_level();
  // Often enough to stop soon, and seldom enough that checking costs less than training.
  const std::size_t check_every =
      divide_up(std::clamp<std::size_t>(4 * table.answers.size(), 256, 1 << 18), schedule.batch);
  net::Pass pass(network);
  net::Adam adam(network);
  CurveRecorder curve(network);
  std::vector<float> targets(schedule.batch * table.outputs);
  std::vector<std::uint32_t> hard;
  Progress progress("training, at most", schedule.max_steps);
  do {
    const std::size_t steps = std::min(check_every, schedule.max_steps - curve.steps());
    for (std::size_t step = 0; step < steps; ++step) {
      check_interrupt();
      net::Tensor& in = pass.input(schedule.batch);
      for (std::size_t i = 0; i < schedule.batch; ++i) {
        const std::size_t drawn =
            adaptive ? draw_mixed(table, hard, random) : random.below(table.answers.size());
        write_levels(drawn, low, in.item(i));
        write_levels(table.answers[drawn], low, {&targets[i * table.outputs], table.outputs});
      }
      const net::Tensor& out = pass.forward();
      const double value = loss(out, targets, pass.output_gradient());
      pass.backward();
      if (adaptive) {
        adam.step(network, {&pass, 1}, schedule.rate);
      } else {
        net::descend(network, pass, schedule.rate);
      }
      curve.step(value);
    }
    progress.advance(steps);
    hard = unsure_cases(network, table, low);
  } while (!hard.empty() && curve.steps() < schedule.max_steps);
  return curve.finish();
}

}  // namespace

LearningCurve learn_table(net::Network& network, const TruthTable& table,
                          const TableSchedule& schedule, Seed seed) {
  const bool climbs = schedule.optimiser == TableOptimiser::kHillClimbing;
  return (climbs ? learn_by_climbing : learn_by_gradient)(network, table, schedule, Random(seed));
}

}  // namespace stegpool
