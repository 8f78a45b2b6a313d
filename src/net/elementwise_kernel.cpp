#include "stegpool/net/elementwise_kernel.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/net/elementwise_kernel.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h:
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::net::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Calls `step(tag, i)` to cover `count` values exactly, in narrower vectors towards the end.
template <class Step>
HWY_INLINE void sweep(std::size_t count, const Step& step) {
  const hn::ScalableTag<float> d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) step(d, i);
  for (; i + 4 <= count; i += 4) step(hn::CappedTag<float, 4>(), i);
  for (; i < count; ++i) step(hn::CappedTag<float, 1>(), i);
}

/// Calls `step(tag, column, begin, end)` for strips of a matrix: the values at `begin`,
/// `begin + columns` and so on. Short strips stay in the cache, and keep sums accurate.
template <class Step>
HWY_INLINE void sweep_strips(std::size_t size, std::size_t columns, const Step& step) {
  for (std::size_t top = 0; top < size; top += 32 * columns) {
    const std::size_t end = std::min(size, top + 32 * columns);
    sweep(columns, [&](auto d, std::size_t c) HWY_ATTR { step(d, c, top + c, end); });
  }
}

template <class Function>
HWY_INLINE void transform(Values values, const Function& function) {
  sweep(values.size(), [&, at = values.data()](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(function(d, hn::LoadU(d, at + i), i), d, at + i);
  });
}

/// `height` / (1 + exp(-height x)) - (`height` - 1): the sigmoid at 1, and tanh at 2.
void squash(float height, Values values) {
  transform(values, [height](auto d, auto x, std::size_t) HWY_ATTR {
    const auto limit = hn::Set(d, 60);
    const auto power = hn::Clamp(hn::Mul(x, hn::Set(d, -height)), hn::Neg(limit), limit);
    const auto curve = hn::Div(hn::Set(d, height), hn::Add(hn::Set(d, 1), hn::Exp(d, power)));
    return hn::Sub(curve, hn::Set(d, height - 1));
  });
}

void activate(Activation activation, Values values) {
  switch (activation) {
    case Activation::kLinear:
      return;
    case Activation::kRelu:
      return transform(
          values, [](auto d, auto x, std::size_t) HWY_ATTR { return hn::Max(x, hn::Zero(d)); });
    case Activation::kSigmoid:
      return squash(1, values);
    case Activation::kTanh:
      return squash(2, values);
    case Activation::kSoftsign:
      return transform(values, [](auto d, auto x, std::size_t) HWY_ATTR {
        return hn::Div(x, hn::Add(hn::Set(d, 1), hn::Abs(x)));
      });
  }
}

void apply_slope(Activation activation, ConstValues outputs, Values gradient) {
  const auto times = [&](const auto& slope) HWY_ATTR {
    transform(gradient, [&, y = outputs.data()](auto d, auto g, std::size_t i) HWY_ATTR {
      return hn::Mul(g, slope(hn::LoadU(d, y + i), hn::Set(d, 1)));
    });
  };
  switch (activation) {
    case Activation::kLinear:
      return;
    case Activation::kRelu:
      return transform(gradient, [y = outputs.data()](auto d, auto g, std::size_t i) HWY_ATTR {
        return hn::IfThenElseZero(hn::Gt(hn::LoadU(d, y + i), hn::Zero(d)), g);
      });
    case Activation::kSigmoid:
      return times([](auto y, auto one) HWY_ATTR { return hn::Mul(y, hn::Sub(one, y)); });
    case Activation::kTanh:
      return times([](auto y, auto one) HWY_ATTR { return hn::NegMulAdd(y, y, one); });
    case Activation::kSoftsign:
      return times([](auto y, auto one) HWY_ATTR {
        const auto room = hn::Sub(one, hn::Abs(y));
        return hn::Mul(room, room);
      });
  }
}

void repeat_row(ConstValues row, Values matrix) {
  if (matrix.empty()) return;
  // Copies that double up to a few kilobytes are fast however narrow the row is.
  std::copy(row.begin(), row.end(), matrix.begin());
  std::size_t block = row.size();
  for (std::size_t filled = block; filled < matrix.size();) {
    const std::size_t count = std::min(block, matrix.size() - filled);
    sweep(count, [from = matrix.data(), to = matrix.data() + filled](auto d, std::size_t i)
                     HWY_ATTR { hn::StoreU(hn::LoadU(d, from + i), d, to + i); });
    filled += count;
    if (block < 512) block = filled;
  }
}

void sum_columns(ConstValues matrix, Values sums) {
  const std::size_t n = sums.size();
  sweep_strips(matrix.size(), n,
               [=](auto d, std::size_t c, std::size_t i, std::size_t end) HWY_ATTR {
                 const auto before = i == c ? hn::Zero(d) : hn::LoadU(d, &sums[c]);
                 auto sum = hn::Zero(d);
                 for (; i < end; i += n) sum = hn::Add(sum, hn::LoadU(d, &matrix[i]));
                 hn::StoreU(hn::Add(before, sum), d, &sums[c]);
               });
}

void sum_centred_products(ConstValues a, ConstValues b, ConstValues centre, Values sums,
                          Values products) {
  const std::size_t n = sums.size();
  std::fill(sums.begin(), sums.end(), 0.0F);
  std::fill(products.begin(), products.end(), 0.0F);
  sweep_strips(a.size(), n, [=](auto d, std::size_t c, std::size_t i, std::size_t end) HWY_ATTR {
    const auto middle = hn::LoadU(d, &centre[c]);
    auto sum = hn::Zero(d);
    auto product = hn::Zero(d);
    for (; i < end; i += n) {
      const auto value = hn::LoadU(d, &a[i]);
      sum = hn::Add(sum, value);
      product = hn::MulAdd(value, hn::Sub(hn::LoadU(d, &b[i]), middle), product);
    }
    hn::StoreU(hn::Add(sum, hn::LoadU(d, &sums[c])), d, &sums[c]);
    hn::StoreU(hn::Add(product, hn::LoadU(d, &products[c])), d, &products[c]);
  });
}

void scale_columns(ConstValues a, ConstValues gain, ConstValues shift, Values out) {
  const std::size_t n = gain.size();
  sweep_strips(a.size(), n, [=](auto d, std::size_t c, std::size_t i, std::size_t end) HWY_ATTR {
    const auto times = hn::LoadU(d, &gain[c]);
    const auto plus = hn::LoadU(d, &shift[c]);
    for (; i < end; i += n) hn::StoreU(hn::MulAdd(hn::LoadU(d, &a[i]), times, plus), d, &out[i]);
  });
}

void mix_columns(ConstValues a, ConstValues a_gain, ConstValues b, ConstValues b_gain,
                 ConstValues shift, Values out) {
  const std::size_t n = shift.size();
  sweep_strips(a.size(), n, [=](auto d, std::size_t c, std::size_t i, std::size_t end) HWY_ATTR {
    const auto a_times = hn::LoadU(d, &a_gain[c]);
    const auto b_times = hn::LoadU(d, &b_gain[c]);
    const auto plus = hn::LoadU(d, &shift[c]);
    for (; i < end; i += n) {
      const auto rest = hn::MulAdd(hn::LoadU(d, &b[i]), b_times, plus);
      hn::StoreU(hn::MulAdd(hn::LoadU(d, &a[i]), a_times, rest), d, &out[i]);
    }
  });
}

void add_scaled(float factor, ConstValues from, Values to) {
  transform(to, [=](auto d, auto x, std::size_t i)
                    HWY_ATTR { return hn::MulAdd(hn::Set(d, factor), hn::LoadU(d, &from[i]), x); });
}

void adam_update(const AdamFactors& factors, ConstValues gradient, float* first, float* second,
                 float* parameters) {
  sweep(gradient.size(), [=, f = factors](auto d, std::size_t i) HWY_ATTR {
    const auto follow = [&](float* moment, auto value, float decay) HWY_ATTR {
      const auto moved = hn::MulAdd(hn::Set(d, decay), hn::Sub(hn::LoadU(d, moment), value), value);
      hn::StoreU(moved, d, moment);
      return moved;
    };
    // The small term keeps a dead unit's moments out of the slow subnormal range.
    const auto g = hn::Add(hn::LoadU(d, &gradient[i]), hn::Set(d, 1e-18F));
    const auto mean = follow(first + i, g, f.first_decay);
    const auto square = follow(second + i, hn::Mul(g, g), f.second_decay);
    const auto step = hn::Div(mean, hn::Add(hn::Sqrt(square), hn::Set(d, 1e-8F)));
    const auto kept = hn::Mul(hn::LoadU(d, parameters + i), hn::Set(d, f.keep));
    hn::StoreU(hn::NegMulAdd(hn::Set(d, f.rate), step, kept), d, parameters + i);
  });
}

void bits_to_levels(const std::uint8_t* bits, float low, Values levels) {
  sweep(levels.size(), [=](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::int32_t, decltype(d)> words;
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    const auto bit = hn::And(hn::PromoteTo(words, hn::LoadU(bytes, bits + i)), hn::Set(words, 1));
    hn::StoreU(hn::MulAdd(hn::ConvertTo(d, bit), hn::Set(d, 1 - low), hn::Set(d, low)), d,
               &levels[i]);
  });
}

void levels_to_bits(ConstValues levels, float threshold, std::uint8_t* bits) {
  sweep(levels.size(), [=](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::int32_t, decltype(d)> words;
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    const auto high =
        hn::RebindMask(words, hn::Ge(hn::LoadU(d, &levels[i]), hn::Set(d, threshold)));
    hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(high, hn::Set(words, 1))), bytes, bits + i);
  });
}

}  // namespace stegpool::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool::net {

HWY_EXPORT(activate);
void activate(Activation activation, Values values) {
  HWY_DYNAMIC_DISPATCH(activate)(activation, values);
}
HWY_EXPORT(apply_slope);
void apply_slope(Activation activation, ConstValues outputs, Values gradient) {
  HWY_DYNAMIC_DISPATCH(apply_slope)(activation, outputs, gradient);
}
HWY_EXPORT(repeat_row);
void repeat_row(ConstValues row, Values matrix) { HWY_DYNAMIC_DISPATCH(repeat_row)(row, matrix); }
HWY_EXPORT(sum_columns);
void sum_columns(ConstValues matrix, Values sums) {
  HWY_DYNAMIC_DISPATCH(sum_columns)(matrix, sums);
}
HWY_EXPORT(sum_centred_products);
void sum_centred_products(ConstValues a, ConstValues b, ConstValues centre, Values sums,
                          Values products) {
  HWY_DYNAMIC_DISPATCH(sum_centred_products)(a, b, centre, sums, products);
}
HWY_EXPORT(scale_columns);
void scale_columns(ConstValues a, ConstValues gain, ConstValues shift, Values out) {
  HWY_DYNAMIC_DISPATCH(scale_columns)(a, gain, shift, out);
}
HWY_EXPORT(mix_columns);
void mix_columns(ConstValues a, ConstValues a_gain, ConstValues b, ConstValues b_gain,
                 ConstValues shift, Values out) {
  HWY_DYNAMIC_DISPATCH(mix_columns)(a, a_gain, b, b_gain, shift, out);
}
HWY_EXPORT(add_scaled);
void add_scaled(float factor, ConstValues from, Values to) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(factor, from, to);
}
HWY_EXPORT(adam_update);
void adam_update(const AdamFactors& factors, ConstValues gradient, float* first, float* second,
                 float* parameters) {
  HWY_DYNAMIC_DISPATCH(adam_update)(factors, gradient, first, second, parameters);
}
HWY_EXPORT(bits_to_levels);
void bits_to_levels(const std::uint8_t* bits, float low, Values levels) {
  HWY_DYNAMIC_DISPATCH(bits_to_levels)(bits, low, levels);
}
HWY_EXPORT(levels_to_bits);
void levels_to_bits(ConstValues levels, float threshold, std::uint8_t* bits) {
  HWY_DYNAMIC_DISPATCH(levels_to_bits)(levels, threshold, bits);
}

}  // namespace stegpool::net
#endif
