#!/usr/bin/env bash
# Three learning rates for the value network. Each run uses the earlier stages of the first in place.
# Any arguments go to that one.
set -euo pipefail

alphago pipeline runs/base --config demo --set tournament.games=0 "$@"
for rate in 0.001 0.01; do
  alphago train value "runs/rate-$rate" --set base=runs/base --set "value.rate=$rate"
done
alphago status runs/base runs/rate-*
