// Times simulation and feature extraction from file to result, and prints seconds as JSON.
//   bench_kernels SMALL.jpg LARGE.jpg SCRATCH.jpg
#include <nlohmann/json.hpp>

#include "stegpool/core/error.h"
#include "stegpool/core/json.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/vector_targets.h"
#include "stegpool/cost/methods.h"
#include "stegpool/embed/cost_profile.h"
#include "stegpool/embed/simulator.h"
#include "stegpool/features/feature_sets.h"
#include "stegpool/image/jpeg.h"
#include "timing.h"

namespace stegpool {
namespace {

void extract(const CoefficientPlane& plane) {
  Buffer<float> features(feature_set("gfr").size);
  feature_set("gfr").extract(plane, features);
}

void embed(CoefficientPlane& plane) {
  const Costs costs = cost_method("juniward").costs(plane);
  const double bits = Payload::parse("0.4bpnzac").bits(cover_size(plane));
  simulate_changes(costs, CostProfile(costs).carrying(bits).multiplier, Seed{}.with(digest(plane)),
                   plane.coefficients);
}

Json file_to_result(const Path& image, const Path& scratch) {
  const auto simulate = [&] {
    Jpeg jpeg = read_jpeg(image);
    embed(jpeg.luminance());
    write_file(scratch, encode_jpeg(jpeg), true);
  };
  return {{"gfr", median_seconds([&] { extract(read_luminance(image)); })},
          {"simulate", median_seconds(simulate)}};
}

Json without_entropy_coding(const Path& image) {
  CoefficientPlane plane = read_luminance(image);
  return {{"gfr", median_seconds([&] { extract(plane); })},
          {"simulate", median_seconds([&] { embed(plane); })}};
}

}  // namespace
}  // namespace stegpool

int main(int argc, char** argv) try {
  using namespace stegpool;
  if (argc != 4) return 2;
  keep_freed_planes();
  Json times;
  with_threads(1, [&] {
    for (const std::string& target : vector_targets()) {
      use_vector_target(target);
      times["small"][target] = file_to_result(argv[1], argv[3]);
    }
    use_vector_target("");
    times["large"] = file_to_result(argv[2], argv[3]);
    times["large, one thread"] = without_entropy_coding(argv[2]);
  });
  with_threads(2, [&] { times["large, two threads"] = without_entropy_coding(argv[2]); });
  fmt::print("{}\n", json_text(times));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
