PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install demo test test-prek lint bench

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/python -m fixtures.demo

test: install
	$(BIN)/python -m pytest -q -n auto

test-prek: install
	LORELINT_TEST_RUNNER=prek $(BIN)/python -m pytest -q tests/hooks/test_pre_commit.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	if [ -e .git ]; then $(BIN)/lorelint check --all --strict; fi

bench: install
	$(BIN)/python -m benchmarks $(ARGS)
