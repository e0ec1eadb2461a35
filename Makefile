PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist worksteal

# The tests start Python hundreds of times, and each start would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-windows test-conda lint lint-workflows

run: .venv/installed
	$(BIN)/arena run $(ARGS)

test: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/installed-dev
	$(PYTEST) -m slow $(ARGS)

test-windows: .venv/installed-dev
	scripts/test_windows.sh $(ARGS)

test-conda: .venv/installed-dev
	scripts/test_conda.sh $(ARGS)

lint-workflows:
	test -e .platforms/actionlint/bin/actionlint || micromamba create -qy -p "$(CURDIR)/.platforms/actionlint" -c conda-forge actionlint
	.platforms/actionlint/bin/actionlint .github/workflows/*.yml examples/*.yml

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0 .

node_modules/installed: package.json
	npm install --include=dev --no-package-lock --ignore-scripts --no-audit --no-fund
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "arena needs Python 3.11 or newer; try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml arena/version.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml arena/version.py | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	@touch $@ .venv/installed
