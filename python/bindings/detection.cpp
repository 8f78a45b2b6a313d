#include <nlohmann/json.hpp>

#include "arguments.h"
#include "stegpool/core/names.h"
#include "stegpool/core/parallel.h"
#include "stegpool/detect/bags.h"
#include "stegpool/detect/model.h"
#include "stegpool/detect/poolers.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/workflow/experiment.h"

namespace stegpool::python {
namespace {

using Bags = std::vector<Array<const float>>;

ScoreBags score_bags(const Bags& arrays) {
  ScoreBags bags;
  for (const Array<const float>& bag : arrays) {
    if (bag.size() == 0) throw UsageError("a bag has no scores");
    bags.add(span_of(bag));
  }
  if (!std::ranges::all_of(bags.values(), [](float score) { return std::isfinite(score); })) {
    throw UsageError("a score is NaN or infinite");
  }
  return bags;
}

nb::object flat_scores(const ScoreBags& bags) {
  return to_numpy(std::vector(bags.values().begin(), bags.values().end()));
}

template <class Stored>
void bind_storage(nb::class_<Stored>& type) {
  type.def("encode", [](const Stored& value) {
    TensorFile file;
    value.save(file);
    return to_bytes(file.serialise());
  });
  type.def_static("decode", [](const nb::bytes& file) {
    return released([bytes = view_of(file)] { return Stored::load(TensorFile::parse(bytes)); });
  });
}

// Each image is a path, which a worker reads, or a plane.
nb::object extract_features(const std::vector<Path>& paths,
                            const std::vector<const CoefficientPlane*>& planes,
                            std::string_view name) {
  const FeatureSet& set = feature_set(name);
  Buffer<float> rows(paths.size() * set.size);
  run_released([&] {
    parallel_for(paths.size(), [&](std::size_t i) {
      const std::span row(&rows[i * set.size], set.size);
      if (planes.at(i) != nullptr) return set.extract(*planes[i], row);
      naming_file(paths[i], [&] { set.extract(read_luminance(paths[i]), row); });
    });
  });
  return to_numpy(std::move(rows)).attr("reshape")(paths.size(), set.size);
}

std::vector<Cover> covers_in(const std::vector<Path>& paths) {
  CoverList list = list_covers(find_files(paths));
  require_any_usable(list.covers.size(), list.skipped);
  return std::move(list.covers);
}

Detector train_detector(const std::vector<Path>& paths, std::string_view kind,
                        const nb::dict& arguments) {
  const DetectorOptions options = detector_options(Arguments(arguments), {});
  return released([&] { return Detector::train(covers_in(paths), learner(kind), options); });
}

void bind_models(nb::module_& module) {
  nb::class_<Detector> detector(module, "Detector");
  bind_storage(detector);
  detector.def_static("train", train_detector)
      .def("description", &Detector::description)
      .def("score", [](const Detector& self, const CoefficientPlane& plane) {
        return released([&] { return self.score(plane); });
      });
  nb::class_<Model>(module, "Model")
      .def_static("read",
                  [](const Path& path) { return released([&] { return Model::read(path); }); })
      .def_static("builtin", [] { return released([] { return builtin_model(); }); })
      .def_static("decode",
                  [](const nb::bytes& file) {
                    return released([bytes = view_of(file)] { return Model::parse(bytes); });
                  })
      .def("encode", [](const Model& self) { return to_bytes(self.serialise()); })
      .def("detector", [](const Model& self) { return self.detector; })
      .def("provenance", [](const Model& self) { return self.provenance; })
      .def("p_value", [](const Model& self, const Array<const float>& scores) {
        return released([&] { return self.p_value(score_bags({scores}).values()); });
      });
}

struct FittedPooler {
  Pooler pool;
};

FittedPooler fit_pooler(std::string_view name, const Bags& cover, const Bags& stego,
                        const Bags& held_cover, const Bags& held_stego) {
  const PoolerData data{{score_bags(cover), score_bags(stego)},
                        {score_bags(held_cover), score_bags(held_stego)}};
  return {released([&] { return pooler_method(name).fit(data); })};
}

// The library's threads call `score`, and so take turns at the GIL.
Scorer python_scorer(nb::handle score) {
  return [score](const CoefficientPlane& plane) {
    const nb::gil_scoped_acquire locked;
    return nb::cast<std::vector<float>>(score(plane_parts(plane)));
  };
}

nb::tuple tabulate(const std::vector<Path>& paths, const std::vector<Detector>& detectors,
                   nb::handle score, const nb::dict& given) {
  const Arguments arguments(given);
  TableOptions options;
  arguments.read("method", options.method, "rates", options.grid.rates, "seeds", options.grid.seeds,
                 "seed", options.seed.value);
  const Scorer scorer = detectors.empty() ? python_scorer(score) : scorer_of(detectors);
  const std::vector<Cover> covers = released([&] { return covers_in(paths); });
  ScoreTable table = released([&] { return tabulate_scores(covers, scorer, options); });
  nb::list names;
  for (const Cover& cover : covers) names.append(cover.path);
  return nb::make_tuple(std::move(table), names);
}

nb::object table_scores(const ScoreTable& table) {
  std::vector<float> all;
  for (std::size_t i = 0; i < table.covers() * table.detectors(); ++i) {
    const auto scores = table.scores(i / table.detectors(), i % table.detectors());
    all.insert(all.end(), scores.begin(), scores.end());
  }
  return to_numpy(std::move(all)).attr("reshape")(table.covers(), table.detectors(), -1);
}

ScoreTable with_scores(const ScoreTable& table, const Array<const float>& scores) {
  std::vector<ImageCurves> curves(table.covers());
  for (std::size_t i = 0; i < curves.size(); ++i) curves[i] = table.curves(i);
  return {table.grid(), std::move(curves), {scores.data(), scores.data() + scores.size()}};
}

nb::tuple draw(const ScoreTable& table, const std::vector<std::size_t>& rows, std::size_t size,
               std::size_t count, std::string_view payload, const std::vector<std::string>& rules,
               std::uint64_t seed, std::size_t detector) {
  if (rows.empty() || std::ranges::max(rows) >= table.covers() || detector >= table.detectors() ||
      size == 0 || rules.empty()) {
    throw UsageError("a bag needs a size, a strategy, and rows and a detector that the table has");
  }
  Sender sender{.payloads = {Payload::parse(payload)}};
  for (const std::string& rule : rules) sender.strategies.push_back(&strategy(rule));
  const LabelledBags bags = released([&] {
    return draw_bags(table, rows, std::span(&size, 1), count, sender, Seed{seed}, detector);
  });
  return nb::make_tuple(flat_scores(bags.cover), flat_scores(bags.stego));
}

nb::tuple study_table(const ScoreTable& table, const std::vector<std::string>& names,
                      const Path& config, const Path& output, bool force) {
  return outcome_of(released(
      [&] { return experiment_on_scores(table, names, read_config(config), output, force); }));
}

void bind_pooling(nb::module_& module) {
  nb::class_<FittedPooler>(module, "Pooler")
      .def_static("fit", fit_pooler)
      .def("pool", [](const FittedPooler& self, const Bags& bags) {
        return to_numpy(released([&] { return pool_each(self.pool, score_bags(bags)); }));
      });
  nb::class_<ScoreTable> table(module, "ScoreTable");
  bind_storage(table);
  table.def_static("tabulate", tabulate)
      .def("rates", [](const ScoreTable& self) { return self.grid().rates; })
      .def("seeds", [](const ScoreTable& self) { return self.grid().seeds; })
      .def("scores", table_scores)
      .def("with_scores", with_scores)
      .def("draw", draw)
      .def("study", study_table);
}

}  // namespace

DetectorOptions detector_options(const Arguments& arguments, DetectorOptions options) {
  arguments.read("method", options.method, "payloads", options.payloads, "normalisation",
                 options.normalisation, "seed", options.seed.value);
  return options;
}

void bind_detection(nb::module_& module) {
  module.def("features", extract_features, nb::arg(), nb::arg().none(), nb::arg());
  bind_models(module);
  bind_pooling(module);
  module.def("names", [] {
    return to_python({{"methods", names_of(cost_methods())},
                      {"strategies", names_of(strategies())},
                      {"feature_sets", names_of(feature_sets())},
                      {"detectors", names_of(learners())},
                      {"poolers", names_of(pooler_methods())}});
  });
}

}  // namespace stegpool::python
