PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test installed lint docs bench

demo: .venv/product
	$(BIN)/riskbench demo --out demo

test: .venv/development
	$(BIN)/pytest -n auto -q

installed: .venv/development
	$(BIN)/python -m tests.installed

lint: .venv/development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/development
	rm -rf build/site
	$(BIN)/sphinx-build -q --fail-on-warning --fresh-env -c docs -d build/doctrees . build/site

bench: .venv/development | .peers
	$(BIN)/python -m benchmarks

# The peers live apart from the product. This needs micromamba; JAGS comes from the system's packages.
.peers:
	micromamba create -y -q -p $(CURDIR)/.peers/r -c conda-forge r-base r-riskregression r-survival r-proc r-jsonlite r-data.table
	micromamba create -y -q -p $(CURDIR)/.peers/python -c conda-forge python=3.12 pip
	.peers/python/bin/python -m pip install -q pyicare pyagrum survival pandas

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/development: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@ .venv/product
