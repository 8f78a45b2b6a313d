#include "bindings.h"
#include "stegpool/core/error.h"
#include "stegpool/cost/methods.h"
#include "stegpool/embed/simulator.h"
#include "stegpool/embed/trellis.h"
#include "stegpool/spread/strategies.h"

namespace stegpool::python {
namespace {

Buffer<float> checked_costs(const Array<const float>& costs) {
  if (!std::ranges::all_of(span_of(costs), [](float cost) { return cost >= 0; })) {
    throw UsageError("a cost is negative or NaN; use inf for a change that must not be made");
  }
  return copy_of(costs);
}

void require_one_cost_each(const Costs& costs, std::size_t values) {
  if (costs.size() != values) throw UsageError("{} costs for {} values", costs.size(), values);
}

nb::object cost_map(const CoefficientPlane& plane, std::string_view method) {
  return to_numpy(released([&] { return cost_method(method).costs(plane).cheaper_direction(); }));
}

void bind_costs(nb::module_& module) {
  nb::class_<Costs>(module, "Costs")
      .def_static("of_method",
                  [](const CoefficientPlane& plane, std::string_view method) {
                    return released([&] { return cost_method(method).costs(plane); });
                  })
      .def_static("of_arrays",
                  [](const Array<const float>& up, const std::optional<Array<const float>>& down) {
                    return released([&] {
                      return down ? Costs(checked_costs(up), checked_costs(*down))
                                  : Costs(checked_costs(up));
                    });
                  })
      .def("keep_writable",
           [](Costs& costs, const CoefficientPlane& plane) {
             require_one_cost_each(costs, plane.coefficients.size());
             run_released([&] { keep_writable(costs, plane); });
           })
      .def("keep_within",
           [](Costs& costs, const Array<const std::int16_t>& values, int lowest, int highest) {
             require_one_cost_each(costs, values.size());
             run_released([&] { costs.keep_within(span_of(values), lowest, highest); });
           });
  module.def("cost_map", cost_map);
}

nb::tuple solve(const Costs& costs, double bits) {
  const Embedding best = released([&] { return CostProfile(costs).carrying(bits); });
  return nb::make_tuple(best.multiplier, best.bits, best.distortion, best.changes);
}

// With a plane, the seed is the one that `stegpool simulate` derives.
void simulate_in_place(const Array<std::int16_t>& values, const Costs& costs, double bits,
                       std::uint64_t seed, const CoefficientPlane* plane) {
  require_one_cost_each(costs, values.size());
  run_released([&] {
    if (bits == 0) return;
    const Digest content = plane ? digest(*plane) : digest_of(std::as_bytes(span_of(values)));
    simulate_changes(costs, CostProfile(costs).carrying(bits).multiplier, Seed{seed}.with(content),
                     span_of(values));
  });
}

std::optional<std::size_t> trellis_embed(const Array<std::int16_t>& values, const Costs& costs,
                                         const Array<const std::uint8_t>& message,
                                         std::uint64_t key, int height) {
  const std::optional<TrellisSplit> split = released([&] {
    return TrellisCode(Permutation(values.size(), Seed{key}), height)
        .embed(span_of(values), costs, span_of(message));
  });
  return split ? std::optional(split->upper_bits) : std::nullopt;
}

nb::object trellis_extract(const Array<const std::int16_t>& values, std::size_t upper_bits,
                           std::size_t lower_bits, std::uint64_t key, int height) {
  return to_numpy(released([&] {
    return TrellisCode(Permutation(values.size(), Seed{key}), height)
        .extract(span_of(values), {upper_bits, lower_bits});
  }));
}

MeasuredImage measure(const CoefficientPlane& plane, const Costs& costs, std::string_view rule) {
  return released([&] {
    return MeasuredImage{digest(plane), strategy(rule).measure(plane, CostProfile(costs))};
  });
}

nb::object spread(const std::vector<MeasuredImage>& bag, std::string_view payload,
                  std::string_view rule, std::uint64_t seed, double beta) {
  return to_numpy(released([&] {
    return shares_by_content(strategy(rule), bag, Payload::parse(payload), {Seed{seed}, beta});
  }));
}

}  // namespace

void bind_embedding(nb::module_& module) {
  bind_costs(module);
  module.def("payload_bits",
             [](std::string_view payload, std::uint64_t elements, std::uint64_t nonzero_ac) {
               return Payload::parse(payload).bits({elements, nonzero_ac});
             });
  module.def("solve", solve);
  module.def("simulate_in_place", simulate_in_place, nb::arg().noconvert(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg().none());
  module.attr("default_trellis_height") = kDefaultTrellisHeight;
  module.def("trellis_embed", trellis_embed, nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("trellis_extract", trellis_extract);
  const nb::class_<MeasuredImage> measured(module, "MeasuredImage");
  module.def("measure", measure);
  module.def("spread", spread);
}

}  // namespace stegpool::python
