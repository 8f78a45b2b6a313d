#include <cassert>
#include <oneapi/dnnl/dnnl.hpp>
#include <optional>
#include <tuple>
#include <vector>

#include "stegpool/net/elementwise_kernel.h"
#include "stegpool/net/operation.h"

// From the OpenMP runtime that oneDNN links, whichever compiler builds this file.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int);

namespace stegpool::net {
namespace {

using dnnl::memory;
using DataType = memory::data_type;
using Layout = memory::format_tag;

/// Keeps oneDNN on the calling thread: parallel loops own the cores, and OpenMP's pool can hang
/// after a fork. The setting is restored for a host program that uses OpenMP itself.
class SerialOpenMp {
 public:
  SerialOpenMp() { omp_set_num_threads(1); }
  ~SerialOpenMp() { omp_set_num_threads(before_); }
  SerialOpenMp(const SerialOpenMp&) = delete;
  SerialOpenMp& operator=(const SerialOpenMp&) = delete;

 private:
  int before_ = omp_get_max_threads();
};

const dnnl::engine& processor() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

bool has_bfloat16() {
  const auto wanted = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

memory::dim dim(std::size_t size) { return static_cast<memory::dim>(size); }

memory::desc image_desc(const Shape& shape, DataType type) {
  return {{dim(shape.batch), dim(shape.channels), dim(shape.height), dim(shape.width)},
          type,
          Layout::nhwc};
}

memory view_of(const memory::desc& desc, const float* values) {
  return {desc, processor(), const_cast<float*>(values)};
}
memory view_of(const Tensor& tensor) {
  return view_of(image_desc(tensor.shape(), DataType::f32), tensor.data());
}

/// The library's own scratch memory belongs to a thread, and a Pass moves between threads.
dnnl::primitive_attr own_scratch() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

/// A primitive with its scratch memory.
class Primitive {
 public:
  explicit Primitive(const dnnl::primitive_desc_base& plan)
      : primitive_(plan.get()), scratch_(plan.scratchpad_desc(), processor()) {}

  void operator()(std::unordered_map<int, memory> arguments) const {
    arguments.emplace(DNNL_ARG_SCRATCHPAD, scratch_);
    dnnl::stream stream(processor());
    primitive_.execute(stream, arguments);
    stream.wait();
  }

 private:
  dnnl::primitive primitive_;
  memory scratch_;
};

/// Brings an array into the type and layout that a primitive wants, unless it has them already.
class Conversion {
 public:
  Conversion(const memory::desc& from, const memory::desc& to) {
    if (from == to) return;
    reorder_.emplace(
        dnnl::reorder::primitive_desc(processor(), from, processor(), to, own_scratch()));
    result_ = memory(to, processor());
  }
  memory operator()(const memory& source) const {
    if (!reorder_) return source;
    (*reorder_)({{DNNL_ARG_FROM, source}, {DNNL_ARG_TO, result_}});
    return result_;
  }

 private:
  std::optional<Primitive> reorder_;
  memory result_;
};

/// A layer at one input shape, in oneDNN's terms.
struct Geometry {
  Geometry(const Layer& layer, const Shape& input, DataType compute) : in(input), type(compute) {
    const std::size_t reach = (layer.kernel - 1) * layer.dilation;
    const std::size_t padding = layer.padded ? reach : 0;
    assert(std::min(in.height, in.width) + padding > reach);
    const auto side = [&](std::size_t size) {
      return divide_up(size + padding - reach, layer.stride);
    };
    out = {in.batch, side(in.height), side(in.width), layer.width};
    kernels = {dim(layer.width), dim(in.channels), dim(layer.kernel), dim(layer.kernel)};
    strides.assign(2, dim(layer.stride));
    gaps.assign(2, dim(layer.dilation - 1));
    before.assign(2, dim(padding / 2));
    after.assign(2, dim(padding - padding / 2));
  }
  memory::desc stored_weights() const { return {kernels, DataType::f32, Layout::hwio}; }
  memory::desc any_weights(DataType of) const { return {kernels, of, Layout::any}; }
  memory::desc bias() const { return {{dim(out.channels)}, DataType::f32, Layout::x}; }

  Shape in, out;
  DataType type;
  memory::dims kernels, strides, gaps, before, after;
};

constexpr auto kDirect = dnnl::algorithm::convolution_direct;

/// oneDNN 2 takes an operation's arguments wrapped in a descriptor, and oneDNN 3 takes them bare.
template <class Operation, class... Arguments>
typename Operation::primitive_desc plan_of(const std::tuple<Arguments...>& arguments,
                                           const auto&... hint) {
  const auto make = [&](const auto&... each) -> typename Operation::primitive_desc {
#if DNNL_VERSION_MAJOR >= 3
    return {processor(), each..., hint..., own_scratch()};
#else
    return {typename Operation::desc(each...), own_scratch(), processor(), hint...};
#endif
  };
  return std::apply(make, arguments);
}

struct ForwardPlan {
  explicit ForwardPlan(const Geometry& g)
      : plan(plan_of<dnnl::convolution_forward>(
            std::tuple{dnnl::prop_kind::forward_training, kDirect, image_desc(g.in, g.type),
                       g.any_weights(g.type), g.bias(), image_desc(g.out, DataType::f32), g.strides,
                       g.gaps, g.before, g.after})),
        run(plan),
        input(image_desc(g.in, DataType::f32), plan.src_desc()),
        weights(g.stored_weights(), plan.weights_desc()) {}

  dnnl::convolution_forward::primitive_desc plan;
  Primitive run;
  Conversion input, weights;
};

struct WeightsPlan {
  WeightsPlan(const Geometry& g, const ForwardPlan& forward)
      : plan(plan_of<dnnl::convolution_backward_weights>(
            std::tuple{kDirect, image_desc(g.in, g.type), g.any_weights(DataType::f32),
                       image_desc(g.out, g.type), g.strides, g.gaps, g.before, g.after},
            forward.plan)),
        run(plan),
        gradient(plan.diff_weights_desc(), processor()),
        stored(plan.diff_weights_desc(), g.stored_weights()) {}

  dnnl::convolution_backward_weights::primitive_desc plan;
  Primitive run;
  memory gradient;
  Conversion stored;
};

struct InputPlan {
  InputPlan(const Geometry& g, const ForwardPlan& forward)
      : plan(plan_of<dnnl::convolution_backward_data>(
            std::tuple{kDirect, image_desc(g.in, DataType::f32), g.any_weights(g.type),
                       image_desc(g.out, g.type), g.strides, g.gaps, g.before, g.after},
            forward.plan)),
        run(plan),
        weights(g.stored_weights(), plan.weights_desc()) {}

  dnnl::convolution_backward_data::primitive_desc plan;
  Primitive run;
  Conversion weights;
};

/// The backward plans are made when first needed.
struct Plans {
  explicit Plans(const Geometry& g) : geometry(g), forward(g) {}
  Geometry geometry;
  ForwardPlan forward;
  std::optional<Conversion> out_gradient;
  std::optional<WeightsPlan> to_weights;
  std::optional<InputPlan> to_input;
};

class Convolution final : public Operation {
 public:
  Convolution(const Layer& layer, DataType type) : layer_(layer), type_(type) {}

  void forward(const float* parameters, const Tensor& in, Statistics /*statistics*/,
               Tensor& out) override {
    const SerialOpenMp serial;
    if (!plans_ || plans_->geometry.in != in.shape()) {
      plans_ = std::make_unique<Plans>(Geometry(layer_, in.shape(), type_));
    }
    const Geometry& geometry = plans_->geometry;
    const ForwardPlan& plan = plans_->forward;
    weights_.assign(parameters, parameters + taps() * in.shape().channels * layer_.width);
    constrain(weights_);
    out.reshape(geometry.out);
    input_ = plan.input(view_of(in));
    plan.run({{DNNL_ARG_SRC, input_},
              {DNNL_ARG_WEIGHTS, plan.weights(view_of(geometry.stored_weights(), weights_.data()))},
              {DNNL_ARG_BIAS, view_of(geometry.bias(), parameters + weights_.size())},
              {DNNL_ARG_DST, view_of(out)}});
  }

  void backward(const float* /*parameters*/, const Tensor& /*in*/, const Tensor& out_gradient,
                float* gradient, Tensor* in_gradient) override {
    const SerialOpenMp serial;
    const Shape& out = plans_->geometry.out;
    auto& convert = plans_->out_gradient;
    if (!convert) convert.emplace(image_desc(out, DataType::f32), image_desc(out, type_));
    const memory converted = (*convert)(view_of(out_gradient));
    if (gradient != nullptr) {
      to_weights(converted, {gradient, weights_.size()});
      sum_columns(out_gradient.values(), {gradient + weights_.size(), layer_.width});
    }
    if (in_gradient != nullptr) to_input(converted, *in_gradient);
  }

 private:
  std::size_t taps() const { return layer_.kernel * layer_.kernel; }

  /// Removes each high-pass kernel's mean. As a projection, it also applies to the gradient.
  void constrain(std::span<float> kernels) const {
    if (layer_.kind != Layer::Kind::kHighPass) return;
    std::vector<float> shift(kernels.size() / taps());
    sum_columns(kernels, shift);
    for (float& sum : shift) sum /= -static_cast<float>(taps());
    scale_columns(kernels, std::vector<float>(shift.size(), 1), shift, kernels);
  }

  void to_weights(const memory& out_gradient, std::span<float> gradient) {
    auto& plan = plans_->to_weights;
    if (!plan) plan.emplace(plans_->geometry, plans_->forward);
    plan->run({{DNNL_ARG_SRC, input_},
               {DNNL_ARG_DIFF_DST, out_gradient},
               {DNNL_ARG_DIFF_WEIGHTS, plan->gradient}});
    std::copy_n(static_cast<const float*>(plan->stored(plan->gradient).get_data_handle()),
                gradient.size(), gradient.begin());
    constrain(gradient);
  }

  void to_input(const memory& out_gradient, Tensor& in_gradient) {
    auto& plan = plans_->to_input;
    if (!plan) plan.emplace(plans_->geometry, plans_->forward);
    const memory weights = view_of(plans_->geometry.stored_weights(), weights_.data());
    plan->run({{DNNL_ARG_DIFF_DST, out_gradient},
               {DNNL_ARG_WEIGHTS, plan->weights(weights)},
               {DNNL_ARG_DIFF_SRC, view_of(in_gradient)}});
  }

  Layer layer_;
  DataType type_;
  std::unique_ptr<Plans> plans_;
  std::vector<float> weights_;  ///< as the last forward pass used them
  memory input_;                ///< likewise
};

}  // namespace

std::unique_ptr<Operation> make_convolution(const Layer& layer, Precision precision) {
  // Rounded to bfloat16, a high-pass kernel would let through more brightness than there is signal.
  const bool narrow =
      precision == Precision::kFast && layer.kind == Layer::Kind::kConvolution && has_bfloat16();
  return std::make_unique<Convolution>(layer, narrow ? DataType::bf16 : DataType::f32);
}

}  // namespace stegpool::net
