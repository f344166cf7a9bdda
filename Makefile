PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
BUILD_INPUTS = pyproject.toml setup.py $(wildcard uttt_notation/kernel/src/*.[ch] uttt_notation/kernel/src/browser/*)
# Many tests start the uttt command. It starts faster with bytecode, which Python may have been told not to write.
COMPILE = $(BIN)/python -m compileall -q uttt_notation cli

.PHONY: demo test test-slow lint wheels release-check samples bench fuzz

demo: $(VENV)/.base
	mkdir -p demo
	$(BIN)/uttt report sample_games/league.upgn sample_games/annotated.upgn --title "A league of five bots" \
		-o demo/report.html --figures demo/figures
	$(BIN)/uttt board sample_games/annotated.upgn sample_games/league.upgn -o demo/board.html
	@echo "Open demo/report.html and demo/board.html. For the uttt command: . $(BIN)/activate"

test: $(VENV)/.test
	$(COMPILE)
	$(BIN)/pytest -n auto

test-slow: $(VENV)/.test
	$(COMPILE)
	$(BIN)/pytest -n auto -m slow

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd uttt_notation/render/scripts && npx --yes @biomejs/biome@2.2.4 ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/python .ci/imports.py

wheels: $(VENV)/.wheels
	$(BIN)/python tools/build_wheels.py

release-check: $(VENV)/.release
	$(BIN)/pytest -n auto -m release
	PATH="$(abspath $(BIN)):$$PATH" bash .ci/release

samples: $(VENV)/.test
	$(BIN)/python sample_games/build.py
	$(BIN)/python sample_games/pictures.py

bench: $(VENV)/.bench
	$(BIN)/python benchmarks/formats.py
	$(BIN)/python benchmarks/layouts.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/engine.py match
	$(BIN)/python benchmarks/engine.py calibration
	$(BIN)/python benchmarks/review.py
	$(BIN)/python benchmarks/coach.py
	$(BIN)/python benchmarks/board.py
	$(BIN)/python benchmarks/match.py
	$(BIN)/python benchmarks/tuning.py
	$(BIN)/python benchmarks/ratings.py

SECONDS_OF_FUZZING ?= 240
fuzz: $(VENV)/.fuzz
	$(BIN)/python tests/fuzzing.py $(SECONDS_OF_FUZZING)
	$(BIN)/python tests/fuzzing_guided.py -max_total_time=$(SECONDS_OF_FUZZING)
	KERNEL_FUZZ_ROUNDS=300000 $(BIN)/pytest -s tests/kernel/test_memory_safety.py -m release

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# An empty file in the environment records each install. `.base` stands for the package and its kernel.
$(VENV)/.base: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/python tools/install.py
	touch $@

# The other files stand for the extras of pyproject.toml. Installing an extra does not build the kernel again.
# Some extras include others, so one install can serve several targets.
INCLUDED_dev = test
INCLUDED_release = test dev wheels
INCLUDED_fuzz = test
$(addprefix $(VENV)/.,test dev release bench fuzz wheels): $(VENV)/.%: pyproject.toml | $(VENV)/.base
	$(BIN)/python tools/install.py $*
	touch $(addprefix $(VENV)/.,$* $(INCLUDED_$*))
