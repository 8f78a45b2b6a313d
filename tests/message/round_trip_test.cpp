#include <cstdlib>

#include "stegpool/core/parallel.h"
#include "stegpool/message/receiver.h"
#include "stegpool/message/sender.h"
#include "support/support.h"

namespace stegpool::test {
namespace {

Bytes random_bytes(std::size_t count, Random& random) {
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = random.next();
  return bytes;
}

/// Made-up JPEGs whose sizes leave wet edge blocks, some with values at the limit; PNGs; and the
/// sample photographs.
std::vector<InputFile> make_covers(const TemporaryFolder& folder, ImageKind kind) {
  Random random(Seed{1});
  std::vector<InputFile> covers;
  if (kind == ImageKind::kJpeg) covers = find_files(std::array{source_path("samples/covers")});
  for (std::uint64_t n = 0; n < 40; ++n) {
    const std::size_t width = 104 + random.below(70);
    const std::size_t height = 104 + random.below(70);
    const Path name = fmt::format("{}.{}", n, kind == ImageKind::kJpeg ? "jpg" : "png");
    if (kind == ImageKind::kJpeg) {
      CoefficientPlane plane = synthetic_plane(width, height, Seed{n});
      for (std::size_t i = 1; n % 8 == 0 && i < plane.coefficients.size(); i += 64 + n) {
        plane.coefficients[i] = i % 3 == 0 ? 1023 : -1023;
      }
      write_file(folder / name, encode_new_jpeg({&plane, 1}), false);
    } else {
      Pixels image = allocate_pixels(width, height, n % 8 == 0 ? 3 : 1, n % 3 == 0 ? 65535 : 255);
      for (std::uint16_t& sample : image.samples) sample = random.next() & image.max_value;
      write_file(folder / name, encode_new_png(image), false);
    }
    covers.push_back({folder / name, name});
  }
  return covers;
}

void round_trip(std::span<const InputFile> pool, const HidingMethod& method, Seed seed) {
  Random random(seed);
  std::vector<InputFile> covers;
  for (const std::size_t i : random.sample(pool.size(), 1 + random.below(4))) {
    covers.push_back(pool[i]);
  }
  const bool pixels = method.kind == ImageKind::kPixels;
  const Strategy* rule = &strategies()[random.below(strategies().size())];
  if (pixels && rule->needs_deflection) rule = &strategy("ims");
  const Payload rate{0.05 + std::pow(random.uniform(), 4), Payload::Unit::kBpc};
  const CoverSurvey survey = survey_covers(covers, method, rate, rule);
  ASSERT_EQ(survey.covers.size(), covers.size());

  const std::size_t most = message_capacity(survey.covers);
  const Bytes message =
      random_bytes(random.below(5) == 0 ? most : random.below(most + 1) >> random.below(8), random);
  std::array<std::uint8_t, 32> secret{};
  std::ranges::copy(random_bytes(secret.size(), random), secret.begin());
  const TemporaryFolder folder;
  const SendOptions options{.random = [&](std::span<std::uint8_t> bytes) {
    std::ranges::copy(random_bytes(bytes.size(), random), bytes.begin());
  }};
  send_message(message, Key(secret), survey, outputs_below(folder.path(), covers, false), method,
               *rule, options);

  std::vector<InputFile> stegos = find_files(std::array{folder.path()});
  random.shuffle(stegos);
  const ReceivedMessages received = receive_messages(stegos, Key(secret));
  ASSERT_EQ(received.messages.size(), 1U);
  ASSERT_TRUE(received.messages[0].is_complete());
  ASSERT_EQ(received.messages[0].bytes(), message);
}

/// STEGPOOL_ROUND_TRIPS=10000 makes the long run.
std::size_t round_trip_count() {
  const char* count = std::getenv("STEGPOOL_ROUND_TRIPS");
  return count != nullptr ? std::stoul(count) : 60;
}

TEST(RoundTrip, JpegsOverLengthsKeysStrategiesAndImages) {
  const TemporaryFolder folder;
  const std::vector<InputFile> pool = make_covers(folder, ImageKind::kJpeg);
  parallel_for(round_trip_count(), [&](std::size_t trip) {
    SCOPED_TRACE(trip);
    round_trip(pool, jpeg_method(cost_methods()[trip % cost_methods().size()]), Seed{trip});
  });
}

TEST(RoundTrip, PixelImagesByEachCode) {
  const TemporaryFolder folder;
  const std::vector<InputFile> pool = make_covers(folder, ImageKind::kPixels);
  const auto dry_inside_range = [](const Pixels& image) {
    Buffer<float> costs;
    for (const int sample : image.samples) {
      costs.push_back(sample % image.max_value == 0 ? kWetCost : 1 + sample % 7);
    }
    return Costs(costs);
  };
  const std::array methods = {matrix_method("lsb", 1, 1), matrix_method("matrix", 2, kMaxMatrixK),
                              pixel_method("trellis", dry_inside_range)};
  parallel_for(round_trip_count() / 5, [&](std::size_t trip) {
    SCOPED_TRACE(trip);
    round_trip(pool, methods[trip % methods.size()], Seed{trip});
  });
}

}  // namespace
}  // namespace stegpool::test
