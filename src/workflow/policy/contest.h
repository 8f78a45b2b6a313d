#pragma once

#include <span>
#include <vector>

#include "stegpool/net/optimiser.h"
#include "stegpool/workflow/policy/grey_covers.h"
#include "stegpool/workflow/policy/policy.h"

namespace stegpool {

struct ContestSettings {
  double rate = 0.4;  ///< bits per pixel
  std::size_t steps = 0;
  Seed seed;
};

/// Trains a policy against a detector. At each step the policy prices a few crops, the simulator
/// embeds at those costs, the detector learns to tell the results from their covers, and the policy
/// moves changes away from where they raised the detector's score.
class Contest {
 public:
  /// The covers must outlive it.
  Contest(std::span<const GreyImage> covers, const ContestSettings& settings);
  Contest(const Contest&) = delete;
  Contest& operator=(const Contest&) = delete;

  void step();
  /// The detector's share of errors at each step so far.
  std::span<const float> errors() const { return errors_; }
  const Policy& policy() const { return policy_; }

  /// A restored contest with the same covers and settings goes on exactly as the first would have.
  void save(TensorFile& file) const;
  void restore(const TensorFile& file);

 private:
  double play(std::size_t shard, bool policy_learns);

  std::span<const GreyImage> covers_;
  ContestSettings settings_;
  Policy policy_;
  net::Network detector_;
  net::Adam policy_adam_, detector_adam_;
  std::vector<net::Pass> policy_passes_, detector_passes_;
  std::vector<float> errors_;
};

/// The gradient, by the logarithms of the costs, of the harm that embedding does in expectation
/// while its payload stays fixed. `exponents` are the costs times the multiplier. `harms` holds
/// what each change that was drawn added to the detector's score, and 0 where none was.
void cost_gradient(std::span<const float> exponents, std::span<const float> harms,
                   std::span<float> gradient);

}  // namespace stegpool
