# Every target that needs the environment builds it first.

PYTHON ?= python3
BIN := .venv/bin
# The real abstracts and gold standards. Tests that need them are skipped where they are absent.
DATA ?= $(or $(MIRWATCH_TEST_DATA),$(wildcard ../shared/data))

.PHONY: help demo run test lint format accuracy bench chaos lock redis

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "  %-9s %s\n", $$1, $$2}' Makefile

demo: .venv/run.stamp redis ## Watch a model grow on invented papers; needs no network
	@$(BIN)/python -m infra.demo $(ARGS)

run: .venv/run.stamp redis ## Follow PubMed and serve; FILES=... imports files as well
	@$(BIN)/mirwatch up $(FILES) $(ARGS)

test: .venv/dev.stamp redis ## Run the tests
	MIRWATCH_TEST_DATA="$(DATA)" $(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/dev.stamp ## Check style, types and the boundaries between services
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/dev.stamp ## Reformat the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

accuracy: .venv/dev.stamp ## Measure tagging and ranking against the gold standards in DATA
	$(BIN)/python -m benchmarks.accuracy "$(DATA)"
	$(BIN)/python -m benchmarks.ranking "$(DATA)"

bench: .venv/bench.stamp redis ## Time mirwatch beside its baselines, on the abstracts in DATA
	$(BIN)/python -m benchmarks "$(DATA)" $(ARGS)

chaos: .venv/dev.stamp redis ## Run the stack through seeded faults, on each database
	MIRWATCH_TEST_DATA="$(DATA)" MIRWATCH_TEST_FAULTS=100 $(BIN)/pytest tests/chaos -rs -s $(ARGS)

lock: .venv/dev.stamp ## Pin the versions that pyproject.toml now resolves to
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

redis:
	@command -v redis-server >/dev/null || sh infra/install-redis.sh

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mirwatch needs Python 3.11 or later; name one with PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: EXTRAS :=
.venv/dev.stamp: EXTRAS := [dev]
.venv/bench.stamp: EXTRAS := [dev,bench]
.venv/%.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS)'
	@$(BIN)/python -m compileall -q services shared
	@touch $@
