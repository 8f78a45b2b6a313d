#include <algorithm>
#include <cmath>

#include "stegpool/core/parallel.h"
#include "stegpool/image/pixels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/image/pixels_resize_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The weighted sum of consecutive rows, of which `top` is the first.
void blend_rows(const std::uint16_t* top, std::span<const float> weights, std::span<float> sums) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<std::int32_t, decltype(d)> wide;
  const hn::Rebind<std::uint16_t, decltype(d)> narrow;
  const std::size_t size = sums.size();
  std::size_t x = 0;
  for (; x + hn::Lanes(d) <= size; x += hn::Lanes(d)) {
    auto sum = hn::Zero(d);
    for (std::size_t k = 0; k < weights.size(); ++k) {
      const auto samples = hn::PromoteTo(wide, hn::LoadU(narrow, top + k * size + x));
      sum = hn::MulAdd(hn::Set(d, weights[k]), hn::ConvertTo(d, samples), sum);
    }
    hn::StoreU(sum, d, &sums[x]);
  }
  for (; x < size; ++x) {
    sums[x] = 0;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      sums[x] += weights[k] * static_cast<float>(top[k * size + x]);
    }
  }
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {
namespace {

HWY_EXPORT(blend_rows);

struct Taps {
  std::size_t first = 0;
  std::vector<float> weights;
};

double cubic(double distance) {
  const double x = std::abs(distance);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

// Taps that would fall outside the image are left out, and the others scaled up.
std::vector<Taps> plan_taps(std::size_t start, std::size_t length, std::size_t limit,
                            std::size_t count) {
  const double scale = static_cast<double>(length) / static_cast<double>(count);
  const double stretch = std::max(scale, 1.0);
  std::vector<Taps> plan(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double centre = static_cast<double>(start) + (static_cast<double>(i) + 0.5) * scale - 0.5;
    Taps& taps = plan[i];
    taps.first = static_cast<std::size_t>(std::max(0.0, std::ceil(centre - 2 * stretch)));
    const auto end = std::min(limit, static_cast<std::size_t>(centre + 2 * stretch) + 1);
    taps.weights.resize(end - taps.first);
    float total = 0;
    for (std::size_t k = taps.first; k < end; ++k) {
      const auto weight = static_cast<float>(cubic((static_cast<double>(k) - centre) / stretch));
      total += taps.weights[k - taps.first] = weight;
    }
    for (float& weight : taps.weights) weight /= total;
  }
  return plan;
}

void blend_columns(const float* sums, std::span<const Taps> plan, const Pixels& image,
                   std::uint16_t* out) {
  for (const Taps& taps : plan) {
    for (std::size_t channel = 0; channel < image.channels; ++channel) {
      const float* source = sums + taps.first * image.channels + channel;
      float sum = 0.5F;
      for (std::size_t k = 0; k < taps.weights.size(); ++k) {
        sum += taps.weights[k] * source[k * image.channels];
      }
      *out++ = static_cast<std::uint16_t>(std::clamp<float>(sum, 0, image.max_value));
    }
  }
}

}  // namespace

Pixels resize(const Pixels& image, const Window& window, std::size_t width, std::size_t height) {
  constexpr std::size_t kRowsInPiece = 64;
  Pixels result = allocate_pixels(width, height, image.channels, image.max_value);
  const std::vector<Taps> rows = plan_taps(window.top, window.height, image.height, height);
  const std::vector<Taps> columns = plan_taps(window.left, window.width, image.width, width);
  parallel_pieces(height, kRowsInPiece, [&](std::size_t begin, std::size_t end) {
    Buffer<float> sums(image.row_size());
    for (std::size_t y = begin; y < end; ++y) {
      HWY_DYNAMIC_DISPATCH(blend_rows)(image.row(rows[y].first).data(), rows[y].weights, sums);
      blend_columns(sums.data(), columns, image, result.row(y).data());
    }
  });
  return result;
}

Pixels halve(const Pixels& image) {
  const std::size_t width = image.width / 2;
  const std::size_t height = image.height / 2;
  return resize(image, {0, 0, 2 * width, 2 * height}, width, height);
}

}  // namespace stegpool
#endif
