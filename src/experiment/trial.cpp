#include "stegpool/experiment/trial.h"

#include <algorithm>
#include <numeric>

#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

/// Draws the bags of one trial. Every strategy gets the same covers in the same bags, so that their
/// errors differ by as little luck as possible.
class BagSource {
 public:
  BagSource(const ScoreTable& table, const StudyOptions& options, const Trial& trial,
            const StegoScorer& exact)
      : table_(table),
        options_(options),
        trial_(trial),
        exact_(exact),
        seed_(options.seed.with("run").with(trial.run)) {
    std::vector<std::size_t> covers(table.covers());
    std::iota(covers.begin(), covers.end(), 0);
    Random(seed_.with("split")).shuffle(covers);
    const std::size_t learn = options.learn_covers(covers.size());
    const auto part = [&](std::size_t begin, std::size_t end) {
      return std::vector(covers.data() + begin, covers.data() + end);
    };
    held_out_ = part(0, divide_up(learn, 4));
    fitted_ = part(held_out_.size(), learn);
    tested_ = part(learn, covers.size());
    test_members_ = draw_members(tested_, {&trial.size, 1}, options.pairs, seed_.with("test"));
  }

  /// For each detector.
  std::vector<PoolerData> learning_bags(std::vector<const Strategy*> senders,
                                        const Unknowns& unknown) const {
    const Sender sender{std::move(senders),
                        unknown.payload ? options_.payloads : std::vector{trial_.payload},
                        options_.beta};
    const auto sizes = unknown.size ? options_.sizes : std::vector{trial_.size};
    const auto draw = [&](const std::vector<std::size_t>& pool, std::size_t count, Seed seed) {
      return score(draw_members(pool, sizes, count, seed), sender, seed);
    };
    const std::size_t held_out_pairs = options_.pairs / 4;
    auto fitted = draw(fitted_, options_.pairs - held_out_pairs, seed_.with("fitted"));
    auto held_out = draw(held_out_, held_out_pairs, seed_.with("held out"));
    std::vector<PoolerData> data(table_.detectors());
    for (std::size_t d = 0; d < data.size(); ++d) {
      data[d] = {std::move(fitted[d]), std::move(held_out[d])};
    }
    return data;
  }

  std::vector<LabelledBags> test_bags(const Strategy* sender) const {
    return score(test_members_, {{sender}, {trial_.payload}, options_.beta}, seed_.with("test"));
  }

  RunErrors measure(const PairErrors& errors) const {
    return measure_errors(errors, test_members_, tested_.size());
  }

 private:
  std::vector<LabelledBags> score(const BagMembers& members, const Sender& sender,
                                  Seed seed) const {
    const BagRates rates = spread_messages(table_, members, sender, seed.with("spread"));
    const Seed noise = seed.with("scores");
    std::vector<ScoreBags> stego =
        exact_ ? exact_(members, rates, noise) : look_up(members, rates, noise);
    std::vector<LabelledBags> bags(stego.size());
    for (std::size_t d = 0; d < bags.size(); ++d) {
      bags[d] = {clean_scores(table_, members, d), std::move(stego[d])};
    }
    return bags;
  }

  std::vector<ScoreBags> look_up(const BagMembers& members, const BagRates& rates,
                                 Seed seed) const {
    // The slack lets the default grid stand for images that are filled to capacity.
    const double most = std::ranges::max(rates.values());
    if (most > 1.03 * table_.grid().rates.back()) {
      throw Error(
          "an image carries {:.3g}bpc, but scores are tabulated up to {}bpc; raise scores.payloads",
          most, table_.grid().rates.back());
    }
    std::vector<ScoreBags> stego(table_.detectors());
    for (std::size_t d = 0; d < stego.size(); ++d) {
      stego[d] = stego_scores(table_, members, rates, seed, d);
    }
    return stego;
  }

  const ScoreTable& table_;
  const StudyOptions& options_;
  const Trial& trial_;
  const StegoScorer& exact_;
  Seed seed_;
  std::vector<std::size_t> fitted_, held_out_, tested_;
  BagMembers test_members_;
};

/// One pooler behind one detector, as it meets each strategy in turn.
class Contestant {
 public:
  explicit Contestant(std::size_t pairs)
      : average_{std::vector<double>(pairs, 0), std::vector<double>(pairs, 0)} {}

  void fit(const PoolerMethod& method, const PoolerData& data, const ScoreBags& test_covers) {
    pooler_ = method.fit(data);
    cover_outputs_ = pool_each(pooler_, test_covers);
  }

  /// The errors also enter the average, with `weight`.
  PairErrors test(const ScoreBags& stego, double weight) {
    stego_outputs_ = pool_each(pooler_, stego);
    PairErrors errors;
    for (std::size_t i = 0; i < stego.size(); ++i) {
      average_.false_alarms[i] +=
          weight * errors.false_alarms.emplace_back(cover_outputs_[i] > 0 ? 1 : 0);
      average_.misses[i] += weight * errors.misses.emplace_back(stego_outputs_[i] > 0 ? 0 : 1);
    }
    return errors;
  }

  std::vector<float> last_outputs() const {
    std::vector<float> outputs(cover_outputs_.begin(), cover_outputs_.end());
    outputs.insert(outputs.end(), stego_outputs_.begin(), stego_outputs_.end());
    return outputs;
  }
  const PairErrors& average() const { return average_; }

 private:
  Pooler pooler_;
  std::vector<double> cover_outputs_, stego_outputs_;
  PairErrors average_;
};

/// Fits each pooler that must learn anew before it meets strategy `s`.
void fit_contestants(std::vector<Contestant>& contestants, const BagSource& source,
                     const StudyOptions& options, std::size_t s,
                     const std::vector<LabelledBags>& test) {
  const auto fit_all = [&](bool clairvoyant, const std::vector<const Strategy*>& senders) {
    std::vector<PoolerData> data;
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      const PoolerMethod& method = *options.poolers[i % options.poolers.size()];
      if (method.clairvoyant != clairvoyant) continue;
      if (data.empty()) {
        data = source.learning_bags(senders, clairvoyant ? Unknowns{} : options.unknown);
      }
      const std::size_t detector = i / options.poolers.size();
      contestants[i].fit(method, data[detector], test[detector].cover);
    }
  };
  fit_all(true, {options.strategies[s]});
  std::vector<const Strategy*> known = options.strategies;
  if (options.unknown.strategy) std::erase(known, options.strategies[s]);
  if (options.unknown.strategy || s == 0) fit_all(false, known);
}

}  // namespace

TrialResult run_trial(const ScoreTable& table, const StudyOptions& options, const Trial& trial,
                      const StegoScorer& exact) {
  const BagSource source(table, options, trial, exact);
  const std::size_t poolers = options.poolers.size();
  const std::size_t senders = options.strategies.size();
  std::vector<Contestant> contestants(table.detectors() * poolers, Contestant(options.pairs));
  TrialResult result;
  result.errors.resize(Matchup::count(table.detectors(), options));
  result.outputs.resize(result.errors.size());
  const auto index = [&](std::size_t contestant, std::size_t s) {
    return Matchup{contestant / poolers, contestant % poolers, s}.index(options);
  };
  for (std::size_t s = 0; s < senders; ++s) {
    const std::vector<LabelledBags> test = source.test_bags(options.strategies[s]);
    fit_contestants(contestants, source, options, s, test);
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      result.errors[index(i, s)] = source.measure(
          contestants[i].test(test[i / poolers].stego, 1 / static_cast<double>(senders)));
      if (trial.keeps_outputs) result.outputs[index(i, s)] = contestants[i].last_outputs();
    }
  }
  for (std::size_t i = 0; i < contestants.size(); ++i) {
    result.errors[index(i, senders)] = source.measure(contestants[i].average());
  }
  return result;
}

void TrialResult::save(TensorFile& file) const {
  std::vector<double> numbers;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const RunErrors& run = errors[i];
    numbers.insert(numbers.end(),
                   {run.false_alarms, run.misses, run.cover_variance, run.draw_variance});
    if (!outputs[i].empty()) file.put(fmt::format("outputs.{}", i), outputs[i]);
  }
  file.put("errors", numbers, {errors.size(), 4});
}

TrialResult TrialResult::load(const TensorFile& file, std::size_t matchups, std::size_t pairs) {
  const std::vector<double> numbers = stored_numbers<double>(file, "errors", 4 * matchups);
  TrialResult result;
  result.outputs.resize(matchups);
  for (std::size_t i = 0; i < matchups; ++i) {
    const double* run = &numbers[4 * i];
    result.errors.push_back({run[0], run[1], run[2], run[3]});
    const std::string name = fmt::format("outputs.{}", i);
    if (file.has(name)) result.outputs[i] = stored_numbers<float>(file, name, 2 * pairs);
  }
  return result;
}

}  // namespace stegpool
