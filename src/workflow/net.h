#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stegpool/core/files.h"
#include "stegpool/core/json.h"
#include "stegpool/embed/learned/code_training.h"

namespace stegpool {

/// What is left empty takes the recipe's default.
struct NetTrainOptions {
  std::string task;
  Path output;
  std::string recipe;
  std::optional<std::size_t> pixels;
  std::string hidden;  ///< widths such as "64,64", or "none"
  std::string activation;
  std::optional<double> rate;
  std::optional<std::size_t> batch;
  std::optional<std::size_t> steps;
  std::size_t seed = 0;
  Path report;
  bool force = false;
};

struct NetTestOptions {
  Path networks;
};

struct NetTestResult {
  CodeTask task;
  std::size_t parameters = 0;
  TableScore score;
};

struct NetTrainResult {
  Path output;
  std::string recipe;
  std::vector<TrainedCode::Stage> stages;
  NetTestResult test;
};

/// Trains an embedding network and its extraction network. They are saved even if they make
/// errors, which the result counts.
NetTrainResult net_train(const NetTrainOptions& options);
void to_json(Json& json, const NetTrainResult& result);
std::string summary(const NetTrainResult& result);

NetTestResult net_test(const NetTestOptions& options);
void to_json(Json& json, const NetTestResult& result);
std::string summary(const NetTestResult& result);

}  // namespace stegpool
