PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PARALLEL := --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-slow test-postgres lint bench wheel constraints kernels

demo: $(VENV)/product
	$(BIN)/gaitid demo $(ARGS)

# Each worker has a core at most, so threads of its own would only get in the others' way.
test test-slow test-postgres: export OPENBLAS_NUM_THREADS = 1
test test-slow test-postgres: export OMP_NUM_THREADS = 1

test: kernels
	$(BIN)/python -m pytest $(PARALLEL) -m "not slow" $(ARGS)

test-slow: kernels
	$(BIN)/python -m pytest -m slow $(ARGS)

test-postgres: kernels
	$(BIN)/python -m tests.on_postgres $(PARALLEL) -m "not slow" $(ARGS)

lint: $(VENV)/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: kernels
	$(BIN)/python -m benchmarks $(ARGS)

wheel: $(VENV)/tools
	rm -rf dist
	$(BIN)/python -m build

# Compiled once here, or every worker would compile them at the same time.
kernels: $(VENV)/tools
	$(BIN)/python -c "from gaitid_core.measuring import warm_up; warm_up()"

constraints: $(VENV)/tools
	$(INSTALL) --upgrade --upgrade-strategy eager --editable ".[dev]"
	{ head -1 constraints.txt; $(BIN)/python -m pip freeze --exclude-editable; } >$(VENV)/constraints.txt
	mv $(VENV)/constraints.txt constraints.txt

# The target is pip, since a venv that failed halfway has a python.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("gaitid needs Python 3.11 or later: name one, as in make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/product: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable .
	touch $@

$(VENV)/tools: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable ".[dev]"
	touch $@ $(VENV)/product
