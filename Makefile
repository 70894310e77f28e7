PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint speed lock

run: $(VENV)/.app
	$(BIN)/smotecls app $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

speed: $(VENV)/.bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Needs uv. GPU libraries are left to torch, whose CPU builds do without them.
lock:
	uv pip compile pyproject.toml --universal --python-version 3.11 --fork-strategy fewest \
		--no-header --no-annotate --quiet --output-file requirements.txt
	{ echo '# Made from pyproject.toml by `make lock`.'; \
		grep -vE '^(cuda-|nvidia-|triton=)' requirements.txt; } > requirements.tmp
	mv requirements.tmp requirements.txt

$(VENV)/.app: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -r requirements.txt -e .
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: $(VENV)/.app
	$(BIN)/python -m pip install -r requirements.txt -e ".[dev,$*]"
	touch $@
