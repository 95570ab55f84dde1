PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --constraint constraints.txt
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo quick test

install: .venv/installed

# An old pip resolves slowly, and installs in silence.
$(BIN)/pip:
	@$(PYTHON) check_python.py
	$(PYTHON) -m venv .venv
	$(PIP) --no-compile --upgrade pip

# Compiling every module would double the wait. Python compiles the few that it imports.
.venv/runnable: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --no-compile --editable .
	touch $@

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable ".[dev]"
	touch .venv/runnable $@

demo: .venv/runnable
	$(BIN)/research "What is the refund period?" --docs corpora/demo

quick: install
	$(BIN)/pytest -m "not slow"

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile
