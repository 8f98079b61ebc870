PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench tables

demo: .venv/.installed
	$(BIN)/bounds compute -e 0.1 -d 0.1 -t 0.5
	$(BIN)/bounds tables

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

# `make bench ONLY=prover` runs one benchmark.
bench: .venv/.installed-bench
	@for file in tests/benchmarks/bench_$(or $(ONLY),*).py; do \
		$(BIN)/python -m tests.benchmarks.$$(basename $$file .py) || exit 1; done

tables: .venv/.installed
	$(BIN)/bounds tables --latex tables --csv tables

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
