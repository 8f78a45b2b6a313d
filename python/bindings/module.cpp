#include "bindings.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_core, module) {
  using namespace stegpool::python;
  bind_runtime(module);
  bind_images(module);
  bind_embedding(module);
  bind_detection(module);
  bind_commands(module);
}
