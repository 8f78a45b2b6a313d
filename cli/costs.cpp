#include "stegpool/workflow/costs.h"

#include "commands.h"
#include "stegpool/cost/methods.h"

namespace stegpool::cli {

void add_costs(Command program) {
  auto options = std::make_shared<CostsOptions>();
  program.subcommand("costs", "Write what it costs to change each part of an image")
      .required("IMAGE", options->image, "The image")
      .required("-o,--output", options->output, "F.npy for the costs, or F.png for a heat map")
      .option(
          "--method", options->method,
          one_of("For a pixel image, policy. For a JPEG, by default the first of", cost_methods()))
      .option("--policy", options->policy, "A file of `net train policy`; by default, the built-in")
      .runs([options](const CommonFlags& flags) {
        options->force = flags.force;
        return outcome_of(write_costs(*options));
      });
}

}  // namespace stegpool::cli
