PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/base  ## set up, and clean a sample
	$(BIN)/corpustools clean samples/news.en-tw.csv --src en --tgt tw -o out/demo

test: .venv/dev  ## set up, and run the tests
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/base: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# The tests compare with sentence-transformers, so they need torch. Its version is the one they were checked with.
.venv/dev: .venv/base
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
