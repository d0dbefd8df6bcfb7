#include "bindings.hpp"

NB_MODULE(_core, module) {
  alphago::bind_position(module);
  alphago::bind_ownership(module);
}
