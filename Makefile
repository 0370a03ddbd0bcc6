PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist loadfile

.PHONY: demo test test-slow test-postgres lint bench constraints kernels

demo: $(VENV)/product
	$(BIN)/gaitid demo $(ARGS)

test: kernels
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: kernels
	$(BIN)/python -m pytest -m slow $(ARGS)

test-postgres: kernels
	$(BIN)/python -m tests.on_postgres --numprocesses auto --dist loadfile -m "not slow" $(ARGS)

lint: $(VENV)/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: kernels
	$(BIN)/python -m benchmarks $(ARGS)

# Compiled once here, or every worker would compile them at the same time.
kernels: $(VENV)/tools
	$(BIN)/python -c "from gaitid_core.measuring import warm_up; warm_up()"

constraints: $(VENV)/tools
	$(BIN)/python -m pip install --quiet --upgrade --upgrade-strategy eager --editable ".[dev]"
	{ head -1 constraints.txt; $(BIN)/python -m pip freeze --exclude-editable; } >$(VENV)/constraints.txt
	mv $(VENV)/constraints.txt constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/tools: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	touch $@ $(VENV)/product
