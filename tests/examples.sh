#!/usr/bin/env bash
# Runs each example from a wheel, in a folder outside the checkout, with short budgets.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The new environment borrows the libraries of .venv, but not its editable alphago.
.venv/bin/pip wheel --quiet --no-deps --wheel-dir "$work" .
.venv/bin/python -m venv --without-pip "$work/env"
.venv/bin/pip --python "$work/env" install --quiet --no-deps "$work"/alphago-*.whl
libraries='import sysconfig; print(sysconfig.get_path("purelib"))'
.venv/bin/python -c "$libraries" >"$("$work/env/bin/python" -c "$libraries")/borrowed.pth"
cp examples/*.* "$work"
cd "$work"
export PATH="$work/env/bin:$PATH"
python -c 'import alphago, sys; sys.exit(not alphago.__file__.startswith(sys.prefix))'

short=()
for setting in policy.steps=8 rollout.steps=8 rollout.census=500 reinforce.steps=1 reinforce.batch=4 \
  selfplay.games=24 value.steps=4 policy.checkpoints=1 value.checkpoints=1 tournament.visits=4; do
  short+=(--set "$setting")
done

python nim.py
python greedy.py
alphago tournament python:greedy:Greedy,greed=2 random --games 2 --workers 2
alphago pipeline runs/transformer --config demo "${short[@]}" --set tournament.games=1 --workers 2 \
  --set network.architecture=transformer:Transformer --set network.heads=transformer:Captures
bash sweep.sh "${short[@]}" --workers 1
python - from_sgf_to_a_rating.ipynb <<'END'
import json, sys
cells = json.load(open(sys.argv[1], encoding="utf-8"))["cells"]
exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"))
END
