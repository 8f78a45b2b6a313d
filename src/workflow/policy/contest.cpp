#include "stegpool/workflow/policy/contest.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/embed/cost_profile.h"
#include "stegpool/embed/simulator.h"
#include "stegpool/net/elementwise_kernel.h"
#include "stegpool/workflow/policy/pixel_detector.h"

namespace stegpool {
namespace {

constexpr std::size_t kContestSide = kSmallestGreyCover;
constexpr std::size_t kContestArea = kContestSide * kContestSide;
constexpr double kPolicyRate = 0.001;
/// The detector learns alone for this share of the steps. Its statistics are then frozen, so that
/// each image's score, and with it the policy's lesson, depends on that image alone.
constexpr double kHeadStart = 0.1;
/// Pulls log costs towards 0. Scaling all costs changes nothing, so they would drift without end.
constexpr float kAnchor = 0.01F;

/// Unpadded, so that it cannot see where a crop ends and learn to embed along the edge.
net::Network new_policy_network(Seed seed) {
  using net::Activation;
  std::vector layers{net::high_pass(16, 3, Activation::kSoftsign)};
  for (const std::size_t dilation : {1, 2, 4}) {
    layers.push_back(net::unpadded(net::convolution(16, 3, 1, dilation, Activation::kRelu)));
  }
  layers.push_back(net::dense(1));
  net::Network network(1, std::move(layers), seed);
  // It starts with no preference at all.
  std::ranges::fill(network.parameters().subspan(network.offset_of(network.layers().size() - 1)),
                    0);
  return network;
}

/// A crop as the policy had it embedded.
struct EmbeddedCrop {
  std::vector<float> exponents;
  std::vector<std::int16_t> changes;
};

EmbeddedCrop try_costs(std::span<const float> outputs, double rate, Seed seed) {
  Buffer<float> both(outputs.size());
  std::ranges::transform(outputs, both.begin(), policy_cost);
  const Costs costs(std::move(both));
  const double multiplier = CostProfile(costs).carrying(rate * kContestArea).multiplier;
  EmbeddedCrop crop{{costs.up().begin(), costs.up().end()},
                    std::vector<std::int16_t>(costs.size())};
  for (float& exponent : crop.exponents) exponent *= static_cast<float>(multiplier);
  simulate_changes(costs, multiplier, seed, crop.changes);
  return crop;
}

/// A change adds about the mean of the score's slopes before and after it. The slope at the cover
/// cancels between +1 and -1, so subtracting it instead keeps the expectation and removes noise.
std::vector<float> harms_of(const EmbeddedCrop& crop, const net::Tensor& slopes,
                            std::span<const float> pulls, std::size_t pair) {
  const std::span cover = slopes.item(2 * pair);
  const std::span stego = slopes.item(2 * pair + 1);
  std::vector<float> harms(kContestArea);
  float total = 1e-20F;
  for (std::size_t i = 0; i < kContestArea; ++i) {
    harms[i] = static_cast<float>(crop.changes[i]) *
               (stego[i] / pulls[2 * pair + 1] - cover[i] / pulls[2 * pair]);
    total += std::abs(harms[i]);
  }
  // Every crop has the same say. Otherwise smooth ones, where no policy helps, would drown the
  // rest.
  for (float& harm : harms) harm /= total;
  return harms;
}

}  // namespace

void cost_gradient(std::span<const float> exponents, std::span<const float> harms,
                   std::span<float> gradient) {
  // A sample with exponent e changes with probability p = 2 / (2 + exp(e)). Raising its log cost
  // moves log p by -e (1 - p), and its entropy by -e^2 p (1 - p).
  std::vector<float> entropy_slopes(exponents.size());
  double harm_slope = 0;
  double entropy_slope = -1e-20;
  for (std::size_t i = 0; i < exponents.size(); ++i) {
    const float e = exponents[i];
    const float p = 2 / (2 + std::exp(std::min(e, 60.0F)));
    harm_slope += gradient[i] = -e * (1 - p) * harms[i];
    entropy_slope += entropy_slopes[i] = -e * e * p * (1 - p);
  }
  // The multiplier then shifts all log costs alike, until the entropy is the payload again.
  const auto price = static_cast<float>(harm_slope / entropy_slope);
  for (std::size_t i = 0; i < exponents.size(); ++i) gradient[i] -= price * entropy_slopes[i];
}

Contest::Contest(std::span<const GreyImage> covers, const ContestSettings& settings)
    : covers_(covers),
      settings_(settings),
      policy_{new_policy_network(settings.seed.with("policy")), "", {}},
      detector_(new_pixel_detector(settings.seed.with("detector"))),
      policy_adam_(policy_.network),
      detector_adam_(detector_, kDetectorDecay),
      policy_passes_(shard_passes(policy_.network)),
      detector_passes_(shard_passes(detector_)) {}

double Contest::play(std::size_t shard, bool policy_learns) {
  Random random(settings_.seed.with(errors_.size()).with(shard));
  net::Pass& policy = policy_passes_[shard];
  net::Pass& detector = detector_passes_[shard];
  const std::size_t seen_side = kContestSide + 2 * policy_.reach();
  net::Tensor& seen = policy.input(kPairsInShard, seen_side, seen_side);
  net::Tensor& pairs = detector.input(2 * kPairsInShard, kContestSide, kContestSide);
  for (std::size_t i = 0; i < kPairsInShard; ++i) {
    const GreyImage& cover = covers_[random.below(covers_.size())];
    const Crop crop = Crop::draw(cover, kContestSide, random);
    crop.cut(cover, policy_.reach(), Policy::kGain, seen.item(i));
    crop.cut(cover, 0, kDetectorGain, pairs.item(2 * i));
  }

  const net::Tensor& outputs = policy.forward();
  std::array<EmbeddedCrop, kPairsInShard> embedded;
  for (std::size_t i = 0; i < kPairsInShard; ++i) {
    // Up to twice the payload: a detector that is reduced to guessing has nothing to teach.
    const double rate = std::min(settings_.rate * (1 + random.uniform()), 1.2);
    embedded[i] = try_costs(outputs.item(i), rate, Seed{random.next()});
    std::ranges::transform(
        pairs.item(2 * i), embedded[i].changes, pairs.item(2 * i + 1).begin(),
        [](float cover, float change) { return cover + kDetectorGain * change; });
  }
  if (!policy_learns) {
    return learn_from_pairs(detector, net::Statistics::kBatch, net::Gradients::kParameters).error;
  }

  const PairsOutcome outcome =
      learn_from_pairs(detector, net::Statistics::kRunning, net::Gradients::kBoth);
  for (std::size_t i = 0; i < kPairsInShard; ++i) {
    cost_gradient(embedded[i].exponents,
                  harms_of(embedded[i], detector.input_gradient(), outcome.pulls, i),
                  policy.output_gradient().item(i));
  }
  net::add_scaled(kAnchor / kContestArea, outputs.values(), policy.output_gradient().values());
  policy.backward();
  return outcome.error;
}

void Contest::step() {
  const double progress =
      (static_cast<double>(errors_.size()) + 0.5) / static_cast<double>(settings_.steps);
  const bool policy_learns = progress > kHeadStart;
  std::array<double, kDetectorShards> errors{};
  parallel_for(errors.size(), [&](std::size_t i) { errors[i] = play(i, policy_learns); });
  // The detector keeps up to the end, while the policy settles.
  const double detector_share =
      policy_learns ? 0.25 : net::warm_cosine(progress / kHeadStart / 1.5);
  detector_adam_.step(detector_, detector_passes_, kDetectorRate * detector_share);
  if (policy_learns) {
    const double share = net::warm_cosine((progress - kHeadStart) / (1 - kHeadStart));
    policy_adam_.step(policy_.network, policy_passes_, kPolicyRate * share);
  }
  errors_.push_back(
      static_cast<float>(std::accumulate(errors.begin(), errors.end(), 0.0) / errors.size()));
}

void Contest::save(TensorFile& file) const {
  policy_.network.save(file, "policy");
  detector_.save(file, "detector");
  policy_adam_.save(file, "policy_adam");
  detector_adam_.save(file, "detector_adam");
  file.put("errors", errors_);
}

void Contest::restore(const TensorFile& file) {
  const auto take = [&](net::Network& network, const std::string& name) {
    net::Network stored = net::Network::load(file, name);
    if (stored.inputs() != 1 || !std::ranges::equal(stored.layers(), network.layers())) {
      throw Error("its {} has other layers than this release trains", name);
    }
    network = std::move(stored);
  };
  take(policy_.network, "policy");
  take(detector_, "detector");
  policy_adam_.restore(file, "policy_adam");
  detector_adam_.restore(file, "detector_adam");
  errors_ = file.get<float>("errors");
}

}  // namespace stegpool
