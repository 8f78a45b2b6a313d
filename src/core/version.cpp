#include "stegpool/core/version.h"

namespace stegpool {
std::string_view version() { return STEGPOOL_VERSION; }
}  // namespace stegpool
