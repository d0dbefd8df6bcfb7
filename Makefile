# Every target calls the `alphago` command in .venv. `make help` lists them.

PYTHON  ?= python3
CONFIG  ?=
RUN     ?= runs/$(or $(basename $(notdir $(CONFIG))),$(DEFAULT_RUN))
SGF     ?=
WORKERS ?=
PLAYERS ?=
ARGS    ?=
GAMES   ?= data/downloads
SIZES   ?= 19x19 9x9

DEFAULT_RUN := 9x9
BIN := .venv/bin
ALPHAGO ?= $(BIN)/alphago
quote = '$(subst ','\'',$(1))'
# SGF is one path, which may hold spaces, or else several paths.
sgf = $(if $(shell test -e $(call quote,$(SGF)) && echo one),--sgf $(call quote,$(SGF)),$(addprefix --sgf ,$(SGF)))
run = $(call quote,$(RUN)) $(if $(CONFIG),--config $(call quote,$(CONFIG))) $(ARGS)
workers = $(if $(WORKERS),--workers $(WORKERS))
install_unless_named = $(if $(filter file,$(origin ALPHAGO)),install)
is_run_given = $(filter-out file,$(origin RUN))

CORE := $(wildcard alphago/core/*/*.cpp alphago/core/*/*.hpp)

.DEFAULT_GOAL := help
.PHONY: help install demo test examples sanitize arm lint data policy rollout reinforce selfplay value zero \
	pipeline long keep networks ship tournament play bench experiments tensorboard

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile
	@echo "Variables: RUN, CONFIG, SGF, WORKERS, PLAYERS, GAMES, SIZES, ALPHAGO, and ARGS for any other options."

install: .venv/installed ## Create .venv, and build the C++ core

.venv/installed: pyproject.toml constraints.txt CMakeLists.txt $(CORE)
	@command -v $(firstword $(CXX)) >/dev/null || command -v c++ >/dev/null || { \
	  echo "alphago needs a C++ compiler, and none was found."; \
	  echo "On Debian or Ubuntu: sudo apt install g++. On macOS: xcode-select --install."; exit 1; } >&2
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	  "alphago needs Python 3.11 or newer. Name one, as in: make install PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,cluster,onnx]'
	@touch $@

demo: install ## Run every stage on the sample games, into runs/demo
	$(BIN)/alphago pipeline $(if $(is_run_given),$(call quote,$(RUN)),runs/demo) --config demo $(workers) $(ARGS)

pipeline: install ## Run every stage: make pipeline CONFIG=9x9 SGF=games.zip
	$(BIN)/alphago pipeline $(run) $(sgf) $(workers)

data: install ## Read SGF into the run's dataset
	$(BIN)/alphago data build $(run) $(sgf) $(workers)

policy: install ## Train the supervised policy
	$(BIN)/alphago train policy $(run) $(workers)

rollout: install ## Train the rollout and tree policies
	$(BIN)/alphago train rollout $(run) $(workers)

reinforce: install ## Improve the policy by REINFORCE
	$(BIN)/alphago train reinforce $(run) $(workers)

selfplay: install ## Play the games for the value network
	$(BIN)/alphago selfplay value $(run) $(workers)

value: install ## Train the value network
	$(BIN)/alphago train value $(run) $(workers)

zero: CONFIG := $(or $(CONFIG),zero-9x9)
zero: install ## Learn from nothing but self-play
	$(BIN)/alphago pipeline $(run) $(workers)

long: ## Go on with the long training, on the collections in the folder GAMES
	$(MAKE) -j $(addprefix long-,$(SIZES))

games-19x19 := pro-19x19.tgz
games-9x9 := strong-9x9.zip
collection = --sgf $(call quote,$(GAMES)/$(games-$*))
long-%: $(install_unless_named)
	nice -n 19 $(ALPHAGO) data build runs/$@ --config configs/$@.toml $(collection)
	for part in configs/$@.toml $(wildcard configs/$@-selfplay.toml); do \
	  nice -n 19 $(ALPHAGO) pipeline runs/$@ --config $$part --workers $(or $(WORKERS),1) $(ARGS) || exit; \
	done

# The weights of the folder $(1) replace those of $(2), in 16 bits, since every clone carries them.
halve = rm -f $(2)/new.safetensors && $(ALPHAGO) export $(1) --out $(2)/new.safetensors > /dev/null && \
	mv $(2)/new.safetensors $(2)/weights.safetensors

keep: $(install_unless_named) ## Copy the long training's weights and its count of hours into training/
	for size in $(SIZES); do \
	  record=$$(ls runs/long-$$size/zero/*/generation.json | sort -V | tail -n 1) && test -n "$$record" && \
	  $(call halve,$${record%/*},training/$$size) && cp $$record training/$$size || exit; \
	done

networks: ## Train both sets of networks again from GAMES, into runs/set-*
	$(MAKE) -j $(addprefix networks-,$(SIZES))

networks-%: runs/origin-%.safetensors $(install_unless_named)
	$(MAKE) long-$* ARGS=$(call quote,--set zero.resume= $(ARGS))
	$(ALPHAGO) pipeline runs/set-$* --config configs/set-$*.toml $(collection) --workers $(or $(WORKERS),1) $(ARGS)
	mkdir -p runs/set-$*/zero && cp runs/long-$*/zero/weights.safetensors runs/set-$*/zero

ship: $(install_unless_named) ## Put the networks of runs/set-* in the place of those in data/
	for size in $(SIZES); do for stage in policy rollout reinforce value zero; do \
	  $(call halve,runs/set-$$size/$$stage,data/$$size/$$stage) || exit; \
	done; done

ancestor-19x19 := value
ancestor-9x9 := zero
.PRECIOUS: runs/origin-%.safetensors
runs/origin-%.safetensors:
	mkdir -p runs && git show 95fff96:data/$*/$(ancestor-$*)/weights.safetensors > $@.part && mv $@.part $@

tournament: install ## Rate the players of RUN, or PLAYERS="SPEC SPEC..."
	$(BIN)/alphago tournament $(PLAYERS) $(if $(or $(is_run_given),$(if $(PLAYERS),,run)),--run $(call quote,$(RUN))) $(workers) $(ARGS)

play: install ## Play in the browser, against RUN or the shipped networks
	$(BIN)/alphago play $(or $(PLAYERS),$(if $(is_run_given),$(call quote,search:$(RUN)))) $(ARGS)

bench: install ## Measure this machine's speed
	$(BIN)/alphago bench $(if $(is_run_given),$(call quote,$(RUN))) $(sgf) $(ARGS)

experiments: install ## Redraw the paper's evidence from RUN, or from the shipped networks
	$(BIN)/alphago experiments $(if $(is_run_given),$(call quote,$(RUN))) $(workers) $(ARGS)

tensorboard: install ## Show the training curves of RUN, or of all runs
	$(BIN)/tensorboard --logdir $(if $(is_run_given),$(call quote,$(RUN)),runs) $(ARGS)

test: install ## Run the tests
	$(BIN)/pytest $(ARGS)

examples: install ## Run the examples from a wheel, outside the checkout
	tests/examples.sh

sanitize: install ## Run the core's tests under ASan and UBSan
	PATH="$(CURDIR)/$(BIN):$$PATH" tests/sanitize.sh

arm: ## Compare the NEON kernels, under QEMU, with this processor's
	tests/arm/compare.sh

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@

lint: install node_modules/.installed ## Check style, types and the order of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	$(BIN)/clang-format --dry-run --Werror alphago/core/*/*.?pp tests/arm/*.cpp
	PATH="$(CURDIR)/$(BIN):$$PATH" tests/tidy.sh
	$(MAKE) sanitize
