#include "bindings/bindings.hpp"

NB_MODULE(_core, module) {
  alphago::bind_board(module);
  alphago::bind_counting(module);
  alphago::bind_features(module);
  alphago::bind_rollouts(module);
  alphago::bind_kernels(module);
  alphago::bind_search(module);
  alphago::bind_games(module);
}
