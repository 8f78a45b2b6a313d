#pragma once

#include "command.h"

namespace stegpool::cli {

// Each is defined in the file of its name, and adds its commands to `program`.
void add_scan(Command program);
void add_train(Command program);
void add_simulate(Command program);
void add_hiding(Command program);
void add_costs(Command program);
void add_features(Command program);
void add_prepare(Command program);
void add_net(Command program);
void add_experiment(Command program);

}  // namespace stegpool::cli
