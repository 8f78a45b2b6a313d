#include "stegpool/workflow/policy/policy.h"

#include <algorithm>
#include <cmath>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/image/tiles.h"
#include "stegpool/net/pass.h"
#include "stegpool/workflow/policy/grey_covers.h"

namespace stegpool {

std::span<const std::uint8_t> built_in_policy_file();

namespace {

constexpr std::string_view kPolicyFormat = "stegpool-policy";
constexpr std::size_t kPolicyTileSide = 128;
constexpr std::size_t kTilesInTask = 8;  // which share a pass, and so its plans

/// Each output must belong to the sample in the middle of what it sees.
bool is_centred_filter(const net::Layer& layer) {
  return layer.kind != net::Layer::Kind::kMean && layer.stride == 1 && !layer.padded &&
         layer.kernel % 2 == 1 && layer.width <= 256 &&
         (layer.kernel == 1 || layer.kind == net::Layer::Kind::kConvolution ||
          layer.kind == net::Layer::Kind::kHighPass);
}

void tile_costs(const Pixels& image, const Tile& tile, std::size_t channel, std::size_t reach,
                net::Pass& pass, std::span<float> costs) {
  const float gain = Policy::kGain * 255 / static_cast<float>(image.max_value);
  const std::vector columns = mirrored_range(tile.left, tile.cols, reach, image.width);
  const std::vector rows = mirrored_range(tile.top, tile.rows, reach, image.height);
  float* in = pass.input(1, rows.size(), columns.size()).data();
  for (const std::size_t y : rows) {
    for (const std::size_t x : columns) {
      *in++ = gain * static_cast<float>(image.row(y)[x * image.channels + channel]);
    }
  }
  const float* out = pass.forward().data();
  for (std::size_t y = tile.top; y < tile.top + tile.rows; ++y) {
    for (std::size_t x = tile.left; x < tile.left + tile.cols; ++x) {
      costs[y * image.row_size() + x * image.channels + channel] = policy_cost(*out++);
    }
  }
}

Costs kept_in_range(const Pixels& image, Buffer<float> up) {
  const auto at_limit = [&](std::uint16_t value) { return value == 0 || value == image.max_value; };
  if (std::ranges::none_of(image.samples, at_limit)) return Costs(std::move(up));
  Buffer<float> down = up;
  for (std::size_t i = 0; i < up.size(); ++i) {
    if (image.samples[i] == image.max_value) up[i] = kWetCost;
    if (image.samples[i] == 0) down[i] = kWetCost;
  }
  return {std::move(up), std::move(down)};
}

}  // namespace

float policy_cost(float output) {
  constexpr float kLimit = 12;
  return std::exp(output < kLimit ? std::max(output, -kLimit) : kLimit);  // NaN counts as dear
}

std::size_t Policy::reach() const {
  std::size_t reach = 0;
  for (const net::Layer& layer : network.layers()) reach += layer.kernel / 2 * layer.dilation;
  return reach;
}

Costs Policy::costs(const Pixels& image) const {
  Buffer<float> both(image.samples.size());
  const std::vector tiles = tiles_of(image.height, image.width, kPolicyTileSide, kPolicyTileSide);
  parallel_pieces(tiles.size(), kTilesInTask, [&](std::size_t begin, std::size_t end) {
    net::Pass pass(network, net::Precision::kFast);
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t channel = 0; channel < image.channels; ++channel) {
        tile_costs(image, tiles[i], channel, reach(), pass, both);
      }
    }
  });
  return kept_in_range(image, std::move(both));
}

Bytes Policy::serialise() const {
  TensorFile file;
  file.set_format(kPolicyFormat, 1);
  file.set_text("training", training);
  network.save(file, "policy");
  std::vector<std::uint64_t> words;
  for (const Digest& cover : covers) words.insert(words.end(), {cover.high, cover.low});
  file.put("covers", words, {covers.size(), 2});
  return file.serialise();
}

Policy Policy::parse(ByteView bytes) {
  const TensorFile file = TensorFile::parse(bytes);
  file.require_format(kPolicyFormat, 1);
  Policy policy{net::Network::load(file, "policy"), file.text("training"), {}};
  if (policy.network.inputs() != 1 || policy.network.outputs() != 1 || policy.reach() > 64 ||
      !std::ranges::all_of(policy.network.layers(), is_centred_filter)) {
    throw Error("the network does not give one cost for each sample");
  }
  const auto words = file.get<std::uint64_t>("covers");
  for (std::size_t i = 1; i < words.size(); i += 2)
    policy.covers.push_back({words[i - 1], words[i]});
  return policy;
}

Policy read_policy(const Path& path) {
  if (path.empty()) return Policy::parse(built_in_policy_file());
  const Bytes file = read_file(path);
  return naming_file(path, [&] { return Policy::parse(file); });
}

void write_through(const MatrixCoder& coder, std::span<const std::int16_t> coded,
                   std::span<std::uint16_t> samples) {
  if (coder.k() != 1) {
    throw UsageError("the policy embeds through networks for the task lsb, not matrix-{}",
                     coder.k());
  }
  Bytes wanted(divide_up(samples.size(), 8));
  Bytes carriers(8 * wanted.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    wanted[i / 8] |= (coded[i] & 1) << (i % 8);
    carriers[i] = static_cast<std::uint8_t>(samples[i]);
  }
  coder.embed(wanted, carriers);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<std::uint16_t>((coded[i] & ~1) | (carriers[i] & 1));
  }
}

}  // namespace stegpool
