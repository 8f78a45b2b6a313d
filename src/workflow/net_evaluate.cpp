#include "stegpool/workflow/net_evaluate.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/text.h"
#include "stegpool/embed/trellis.h"
#include "stegpool/workflow/net_policy.h"
#include "stegpool/workflow/policy/judges.h"
#include "stegpool/workflow/policy/policy.h"

namespace stegpool {
namespace {

constexpr std::size_t kFewestJudgedCovers = 10;

void require_unseen(const GreyCovers& test, std::span<const Digest> seen, std::string_view by) {
  const auto shared = std::ranges::count_if(
      test.ids, [&](const Digest& id) { return std::ranges::binary_search(seen, id); });
  if (shared > 0) {
    throw Error("{} of the --test covers {} among {}; test on others", shared,
                shared == 1 ? "is" : "are", by);
  }
}

/// The policy's, or without one the same for every change that stays in range.
Costs arm_costs(const GreyImage& cover, const Policy* policy,
                std::span<const std::int16_t> values) {
  if (policy == nullptr) {
    Costs equal(Buffer<float>(values.size(), 1));
    equal.keep_within(values, 0, 255);
    return equal;
  }
  Pixels image = allocate_pixels(cover.cols(), cover.rows(), 1);
  std::ranges::copy(cover.values(), image.samples.begin());
  return policy->costs(image);
}

GreyImage coded_stego(const GreyImage& cover, const Policy* policy, double rate, Seed seed) {
  std::vector<std::int16_t> values(cover.values().begin(), cover.values().end());
  const Costs costs = arm_costs(cover, policy, values);
  Random random(seed);
  Bytes message(static_cast<std::size_t>(rate * static_cast<double>(values.size())));
  for (std::uint8_t& bit : message) bit = random.next() & 1;
  for (int key = 0; key < 16; ++key) {
    if (TrellisCode({values.size(), seed.with(key)}).embed(values, costs, message)) {
      GreyImage stego(cover.rows(), cover.cols());
      std::ranges::copy(values, stego.data());
      return stego;
    }
  }
  throw Error("a cover has no room for {} bpp; try a lower --payload", rate);
}

/// One way of embedding, applied to every cover.
class Arm {
 public:
  Arm(const GreyCovers& train, const GreyCovers& test, const Policy* policy, double rate, Seed seed)
      : train_stegos_(stegos_of(train, policy, rate, seed)),
        test_stegos_(stegos_of(test, policy, rate, seed)) {
    // The covers are in the order of their digests, which is as good as random.
    const GreyPairs pairs{train.images, train_stegos_};
    const std::size_t held_out = pairs.size() / 10;
    data_ = {pairs.part(held_out, pairs.size() - held_out),
             pairs.part(0, held_out),
             {test.images, test_stegos_}};
  }
  Arm(const Arm&) = delete;
  Arm& operator=(const Arm&) = delete;

  const JudgeData& data() const { return data_; }

  double change_rate() const {
    double changes = 0;
    double pixels = 0;
    for (std::size_t i = 0; i < test_stegos_.size(); ++i) {
      const std::span stego = test_stegos_[i].values();
      changes += std::inner_product(stego.begin(), stego.end(), data_.tested.covers[i].data(), 0,
                                    std::plus(), std::not_equal_to());
      pixels += static_cast<double>(stego.size());
    }
    return changes / pixels;
  }

 private:
  static std::vector<GreyImage> stegos_of(const GreyCovers& covers, const Policy* policy,
                                          double rate, Seed seed) {
    std::vector<GreyImage> stegos(covers.images.size());
    Progress progress("embedding", stegos.size());
    parallel_for(stegos.size(), [&](std::size_t i) {
      stegos[i] = coded_stego(covers.images[i], policy, rate, seed.with(covers.ids[i]));
      progress.advance();
    });
    return stegos;
  }

  std::vector<GreyImage> train_stegos_, test_stegos_;
  JudgeData data_;
};

CoverMean cover_mean(std::span<const double> values, double lowest) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double half = 1.96 * std::sqrt(squares / (count - 1) / count);
  return {mean, std::max(mean - half, lowest), std::min(mean + half, 1.0)};
}

PolicyEvaluateResult::Detector compared_arms(std::string name, const PairMistakes& random_order,
                                             const PairMistakes& policy) {
  std::vector<double> gains(policy.size());
  std::ranges::transform(policy, random_order, gains.begin(), std::minus());
  return {std::move(name), cover_mean(random_order, 0), cover_mean(policy, 0),
          cover_mean(gains, -1)};
}

Json cover_mean_json(const CoverMean& mean) {
  return {{"value", mean.value}, {"low", mean.low}, {"high", mean.high}};
}

std::string cover_mean_text(const CoverMean& mean) {
  return fmt::format("{:.3f} ({:.3f} to {:.3f})", mean.value, mean.low, mean.high);
}

}  // namespace

PolicyEvaluateResult evaluate_policy(const PolicyEvaluateOptions& options) {
  const double rate = policy_rate(options.payload);
  if (options.steps < 1) throw UsageError("--steps must be at least 1");
  const Policy policy = read_policy(options.policy);
  const GreyCovers test = load_grey_covers(options.test);
  require_unseen(test, policy.covers, "the policy's training covers");
  const GreyCovers train = load_grey_covers(options.train);
  require_unseen(test, train.ids, "the --train covers");
  if (std::min(train.ids.size(), test.ids.size()) < kFewestJudgedCovers) {
    throw Error(
        "--train and --test each need at least {} covers, and thousands for a useful result",
        kFewestJudgedCovers);
  }

  const Seed seed{options.seed};
  const Arm plain(train, test, nullptr, rate, seed.with("random order"));
  const Arm guided(train, test, &policy, rate, seed.with("policy"));
  PolicyEvaluateResult result{rate, train.ids.size(), test.ids.size(), plain.change_rate(),
                              guided.change_rate()};
  // Both networks start from the easier task, so that neither fails for want of a first foothold.
  const net::Network start =
      warmed_up_detector(plain.data().fitted, divide_up(options.steps, 2), seed.with("warm-up"));
  result.detectors = {
      compared_arms("network", network_mistakes(start, plain.data(), options.steps, seed),
                    network_mistakes(start, guided.data(), options.steps, seed)),
      compared_arms("co-occurrences", cooccurrence_mistakes(plain.data(), seed),
                    cooccurrence_mistakes(guided.data(), seed))};
  result.skipped = train.skipped;
  result.skipped.insert(result.skipped.end(), test.skipped.begin(), test.skipped.end());
  return result;
}

void to_json(Json& json, const PolicyEvaluateResult& result) {
  json = {{"payload_bpp", result.rate},
          {"train_covers", result.train_covers},
          {"test_covers", result.test_covers},
          {"changes_per_pixel",
           {{"random_order", result.random_order_changes}, {"policy", result.policy_changes}}},
          {"skipped", result.skipped}};
  for (const PolicyEvaluateResult::Detector& detector : result.detectors) {
    json["detectors"].push_back({{"name", detector.name},
                                 {"random_order", cover_mean_json(detector.random_order)},
                                 {"policy", cover_mean_json(detector.policy)},
                                 {"gain", cover_mean_json(detector.gain)}});
  }
}

std::string summary(const PolicyEvaluateResult& result) {
  constexpr std::string_view kLine = "{:<16}{:<25}{:<25}{}\n";
  std::string text = skipped_lines(result.skipped);
  text += fmt::format("P_E at {} bpp on {}, with 95% intervals. Higher is harder to detect.\n",
                      result.rate, counted(result.test_covers, "cover"));
  text += fmt::format(kLine, "detector", "keyed random order", "policy", "difference");
  for (const PolicyEvaluateResult::Detector& detector : result.detectors) {
    text += fmt::format(kLine, detector.name, cover_mean_text(detector.random_order),
                        cover_mean_text(detector.policy), cover_mean_text(detector.gain));
  }
  return text + fmt::format("Random order changes {:.1f}% of the pixels, and the policy {:.1f}%.\n",
                            100 * result.random_order_changes, 100 * result.policy_changes);
}

}  // namespace stegpool
