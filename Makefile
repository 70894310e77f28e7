PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint speed lock bounds

SYSTEMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc

run: $(VENV)/.app
	$(BIN)/smotecls app $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

speed: $(VENV)/.bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Needs uv. The pins have wheels on each system, and the tests pass on the lowest versions allowed.
bounds:
	for system in $(SYSTEMS); do \
		MACOSX_DEPLOYMENT_TARGET=14.0 uv pip compile requirements.txt --no-deps --quiet \
			--python-platform $$system --python-version 3.11 --only-binary :all: > /dev/null \
			|| exit 1; \
	done
	uv venv --clear --python 3.11 build/lowest
	uv pip install --no-config --python build/lowest --resolution lowest-direct -r pyproject.toml
	uv pip install --no-config --python build/lowest -e ".[dev]"
	build/lowest/bin/python -m pytest $(ARGS)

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
