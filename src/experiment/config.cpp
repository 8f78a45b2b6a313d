#include "stegpool/experiment/config.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "stegpool/core/names.h"
#include "stegpool/experiment/settings.h"

namespace stegpool {
namespace {

constexpr std::size_t kMaxConfigBytes = 1 << 20;
constexpr std::size_t kMaxBagSize = 100'000;
constexpr std::size_t kMaxPairs = 1'000'000;
/// Pairs times the bag size. A trial holds about 150 bytes for each.
constexpr std::size_t kMaxImagesInBags = 20'000'000;
constexpr std::size_t kAnyNumber = std::numeric_limits<std::int64_t>::max();

struct ScoreMode {
  std::string_view name;
  bool exact;
};
constexpr std::array<ScoreMode, 2> kScoreModes{{{"tabulated", false}, {"exact", true}}};

struct UnknownName {
  std::string_view name;
  bool Unknowns::*flag;
};
constexpr std::array<UnknownName, 3> kUnknownNames{{{"strategy", &Unknowns::strategy},
                                                    {"payload", &Unknowns::payload},
                                                    {"size", &Unknowns::size}}};

ExperimentConfig paper_config() {
  ExperimentConfig config{.title = "Pooled steganalysis",
                          .cover_limit = kAnyNumber,
                          .detector_fraction = 0.5,
                          .detectors = {&learner("boosting")},
                          .detector = {.normalisation = "uniform"},
                          .study = {.sizes = {2, 4, 6, 10, 20, 50, 100, 200},
                                    .payloads = {{0.1, Payload::Unit::kBpc}},
                                    .pairs = 5000,
                                    .runs = 10}};
  for (const char* name : {"greedy", "linear", "uses-beta", "ims", "dils", "dels"}) {
    config.study.strategies.push_back(&strategy(name));
  }
  for (const char* name : {"disc", "clair", "mean", "max"}) {
    config.study.poolers.push_back(&pooler_method(name));
  }
  return config;
}

template <class T>
bool same_item(const T& a, const T& b) {
  return a == b;
}
bool same_item(const Payload& a, const Payload& b) { return a.text() == b.text(); }

template <class T, class Read>
SettingRule list_rule(std::string_view name, std::vector<T>& list, Read read) {
  const auto take = [&list, read](const Setting& setting) {
    const T item = read(setting);
    if (std::ranges::any_of(list, [&](const T& other) { return same_item(other, item); })) {
      throw Error("{} is listed twice", setting.written);
    }
    list.push_back(item);
  };
  return {name, take, [&list] { list.clear(); }};
}

Payload bag_payload(const Setting& setting) {
  const Payload payload = setting.payload();
  if (payload.amount == 0) throw Error("a stego bag's payload must be above zero");
  return payload;
}

Payload detector_payload(const Setting& setting) {
  const Payload payload = setting.payload();
  if (payload.unit == Payload::Unit::kBpc && payload.amount > std::log2(3.0)) {
    throw Error("{} does not fit: no image holds more than 1.58bpc", setting.written);
  }
  return payload;
}

double grid_rate(const Setting& setting) {
  const Payload payload = detector_payload(setting);
  if (payload.unit != Payload::Unit::kBpc) throw Error("give {} in bpc", setting.written);
  return payload.amount;
}

std::vector<SettingRule> rules_for(ExperimentConfig& config, double& learn_fraction) {
  using S = const Setting&;
  StudyOptions& study = config.study;
  DetectorOptions& detector = config.detector;
  return {
      {"title", [&](S s) { config.title = s.text(); }},
      {"seed", [&](S s) { study.seed = {s.whole(0, kAnyNumber)}; }},
      {"method", [&](S s) { detector.method = cost_method(s.text()).name; }},
      {"covers.limit", [&](S s) { config.cover_limit = s.whole(1, kAnyNumber); }},
      {"covers.detector", [&](S s) { config.detector_fraction = s.fraction(); }},
      {"covers.learn", [&](S s) { learn_fraction = s.fraction(); }},
      list_rule("detector.names", config.detectors, [](S s) { return &learner(s.text()); }),
      {"detector.features", [&](S s) { detector.features = feature_set(s.text()).name; }},
      {"detector.normalisation",
       [&](S s) { detector.normalisation = normalisation(s.text()).name; }},
      list_rule("detector.payloads", detector.payloads, detector_payload),
      {"scores.mode", [&](S s) { config.exact = find_named(kScoreModes, "mode", s.text()).exact; }},
      list_rule("scores.payloads", config.table.grid.rates, grid_rate),
      {"scores.seeds", [&](S s) { config.table.grid.seeds = s.whole(1, 100); }},
      list_rule("bags.sizes", study.sizes, [](S s) { return s.whole(1, kMaxBagSize); }),
      list_rule("bags.payloads", study.payloads, bag_payload),
      list_rule("bags.strategies", study.strategies, [](S s) { return &strategy(s.text()); }),
      {"bags.beta", [&](S s) { study.beta = s.fraction(); }},
      {"bags.pairs", [&](S s) { study.pairs = s.whole(10, kMaxPairs); }},
      {"bags.runs", [&](S s) { study.runs = s.whole(1, 1000); }},
      list_rule("poolers.names", study.poolers, [](S s) { return &pooler_method(s.text()); }),
      {"poolers.unknown",
       [&](S s) { study.unknown.*find_named(kUnknownNames, "name", s.text()).flag = true; }, [] {},
       true},
      {"report.bag_size", [&](S s) { study.shown_size = s.whole(1, kMaxBagSize); }},
  };
}

void check_payloads(const ExperimentConfig& config, const SettingsFile& file) {
  const auto zeros = std::ranges::count(config.detector.payloads, 0.0, &Payload::amount);
  file.require(zeros > 0 && zeros < std::ssize(config.detector.payloads), {"detector.payloads"},
               "list \"0bpc\" and at least one other payload");
  const std::vector<double>& grid = config.table.grid.rates;
  file.require(!grid.empty(), {"scores.payloads"}, "list a payload above zero");
  const bool greedy = std::ranges::count(config.study.strategies, &strategy("greedy")) != 0;
  for (const Payload& payload : config.study.payloads) {
    if (payload.unit != Payload::Unit::kBpc) continue;
    const double most = greedy ? 1 : 1.58;
    file.require(
        payload.amount <= most, {"bags.payloads"},
        fmt::format("{} does not fit: these strategies place at most {}bpc", payload.text(), most));
    const auto largest = static_cast<double>(config.study.sizes.back());
    const double needed = greedy ? std::min(1.0, payload.amount * largest) : payload.amount;
    file.require(config.exact || needed <= grid.back() * (1 + 1e-9),
                 {"scores.payloads", "bags.payloads"},
                 fmt::format("images will carry {:g}bpc, but scores are tabulated up to {}bpc; "
                             "extend scores.payloads",
                             needed, grid.back()));
  }
}

void check_study(const StudyOptions& study, const SettingsFile& file) {
  file.require(
      study.pairs * study.sizes.back() <= kMaxImagesInBags, {"bags.pairs", "bags.sizes"},
      fmt::format("pairs times the bag size may be at most {}; use fewer pairs and more runs",
                  kMaxImagesInBags));
  file.require(std::ranges::count(study.sizes, study.shown_size) != 0, {"report.bag_size"},
               "choose one of bags.sizes");
  file.require(!study.unknown.strategy || study.strategies.size() > 1, {"poolers.unknown"},
               "leaving a strategy out needs at least two in bags.strategies");
}

}  // namespace

std::size_t StudyOptions::learn_covers(std::size_t covers) const {
  return static_cast<std::size_t>(learn_fraction * static_cast<double>(covers) + 1e-9);
}

void StudyOptions::require_covers(std::size_t covers) const {
  const std::size_t learn = learn_covers(covers);
  const std::size_t needed = std::max<std::size_t>(std::ranges::max(sizes), 2);
  if (std::min(learn, covers - learn) >= needed) return;
  throw Error(
      "the poolers would learn on {} different covers and be tested on {}, but the bags need {} "
      "for each; add covers, or lower bags.sizes",
      learn, covers - learn, needed);
}

ExperimentConfig parse_config(std::string_view text, const std::string& name) {
  ExperimentConfig config = paper_config();
  config.text = text;
  double learn_fraction = 0;
  const SettingsFile file(text, name, rules_for(config, learn_fraction));

  StudyOptions& study = config.study;
  file.require(config.detector_fraction + learn_fraction < 1 - 1e-9,
               {"covers.learn", "covers.detector"},
               "the detector and the poolers' learning leave no covers for the test");
  if (learn_fraction > 0) study.learn_fraction = learn_fraction / (1 - config.detector_fraction);
  std::ranges::sort(study.sizes);
  std::ranges::sort(config.table.grid.rates);
  std::erase(config.table.grid.rates, 0.0);
  if (study.shown_size == 0) study.shown_size = study.sizes[(study.sizes.size() - 1) / 2];
  config.detector.seed = config.table.seed = study.seed;
  config.table.method = config.detector.method;
  check_payloads(config, file);
  check_study(study, file);
  return config;
}

ExperimentConfig read_config(const Path& path) {
  const Bytes bytes = read_file(path, kMaxConfigBytes);
  return parse_config(text_of(bytes), path.string());
}

}  // namespace stegpool
