// bench_trellis COVER OUTPUT.npy: embeds 0.4 bpnzac at heights 10 and 12 on one thread. Prints the
// processor time of each, and writes four rows: the cover, its costs, and the two results.

#include "stegpool/embed/trellis.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "stegpool/core/error.h"
#include "stegpool/core/npy.h"
#include "stegpool/core/parallel.h"
#include "stegpool/cost/methods.h"
#include "stegpool/image/jpeg.h"

namespace stegpool {
namespace {

void measure(const Path& cover, const Path& output) {
  const CoefficientPlane plane = read_luminance(cover);
  const Costs costs = cost_method("juniward").costs(plane);
  Random random(Seed{}.with(digest(plane)));
  Bytes message(cover_size(plane).nonzero_ac * 2 / 5);
  for (std::uint8_t& bit : message) bit = random.below(2);

  std::vector<float> rows(plane.coefficients.begin(), plane.coefficients.end());
  rows.insert(rows.end(), costs.up().begin(), costs.up().end());
  fmt::print("{{\"bits\": {}", message.size());
  for (const int height : {10, 12}) {
    std::array<double, 3> seconds{};
    Buffer<std::int16_t> values;
    for (double& taken : seconds) {
      values = plane.coefficients;
      const std::clock_t start = std::clock();
      const TrellisCode code(Permutation(values.size(), Seed{random.next()}), height);
      const std::optional<TrellisSplit> split = code.embed(values, costs, message);
      taken = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      if (!split || code.extract(values, *split) != message) throw Error("the message was lost");
    }
    std::ranges::sort(seconds);
    fmt::print(", \"{}\": {}", height, seconds[1]);
    rows.insert(rows.end(), values.begin(), values.end());
  }
  fmt::print("}}\n");

  OutputFile file(output, true);
  file.write(npy_header(std::array<std::size_t, 2>{4, costs.size()}));
  file.write(bytes_of(std::span(rows)));
  file.commit();
}

}  // namespace
}  // namespace stegpool

int main(int argc, char** argv) try {
  if (argc != 3) throw stegpool::UsageError("usage: bench_trellis COVER OUTPUT.npy");
  stegpool::with_threads(1, [&] { stegpool::measure(argv[1], argv[2]); });
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
