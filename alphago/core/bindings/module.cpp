#include "bindings.hpp"

NB_MODULE(_core, module) {
  alphago::bind_position(module);
  alphago::bind_features(module);
  alphago::bind_rollout(module);
  alphago::bind_network(module);
  alphago::bind_layer(module);
  alphago::bind_search(module);
  alphago::bind_ownership(module);
}
