#pragma once

#include <span>
#include <vector>

#include "stegpool/spread/strategies.h"

namespace stegpool {

/// What planning knows about one usable cover.
struct CoverRoom {
  ImageCurves curves;
  double allowance = 0;     ///< the bits that the highest rate grants, framing included
  std::size_t longest = 0;  ///< the bytes of message that the code can place in it
};

/// The longest message for these covers: the rate holds over all of them together.
std::size_t message_capacity(std::span<const CoverRoom> covers);

struct PartPlan {
  std::size_t cover = 0;
  std::size_t bytes = 0;
};

/// Divides a message of at most `message_capacity` bytes. There is at least one part, and the parts
/// are in the order of their covers. A short message uses only the roomiest covers, since each
/// further one costs a frame.
std::vector<PartPlan> plan_parts(std::span<const CoverRoom> covers, std::size_t length,
                                 const Strategy& rule, const SpreadOptions& options);

}  // namespace stegpool
