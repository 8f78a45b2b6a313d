#include "stegpool/workflow/costs.h"

#include "commands.h"
#include "stegpool/cost/methods.h"

namespace stegpool::cli {

void add_costs(Command program) {
  auto options = std::make_shared<CostsOptions>();
  program.subcommand("costs", "Write what it costs to change each part of an image")
      .required("IMAGE", options->image, "The image")
      .required("-o,--output", options->output, "F.npy for the costs, or F.png for a heat map")
      .option("--method", options->method, one_of("The cost function", cost_methods()))
      .runs([options](const CommonFlags& flags) {
        options->force = flags.force;
        return outcome_of(write_costs(*options));
      });
}

}  // namespace stegpool::cli
