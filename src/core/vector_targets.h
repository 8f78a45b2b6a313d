#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stegpool {

/// The instruction sets that kernels were built for and this processor runs, best first.
std::vector<std::string> vector_targets();

/// Makes all kernels use one of them; an empty name restores the best. For tests and benchmarks:
/// no kernel may be running.
void use_vector_target(std::string_view name);

}  // namespace stegpool
