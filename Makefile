PYTHON ?= python3
FAULTS ?= 30
WORKERS ?= 2
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Node from PATH, else from conda-forge.
FETCH_NODE := $(BIN)/python -c 'from seabattle_stack.conda import fetch; print(fetch("nodejs") / "bin")'
WITH_NODE := { command -v node && command -v npm; } > /dev/null || PATH="$$($(FETCH_NODE)):$$PATH";
PYTEST := -m pytest --numprocesses $(WORKERS) --dist loadgroup
QUICK := $(PYTEST) -m 'not slow or journey'
SLOW := $(PYTEST) -m 'slow and not journey'

.PHONY: install demo test test-slow test-all test-docker vm coverage installs chaos cluster soak bench lint docs schema constraints
.PHONY: vendor for-quick-tests for-all-tests

install: .venv/.installed

demo: .venv/.installed
	$(BIN)/seabattle demo

test: for-quick-tests
	$(BIN)/python $(QUICK)

test-slow: for-all-tests
	$(BIN)/python $(SLOW)

test-all: for-all-tests
	$(BIN)/python $(PYTEST)

# No test runs twice: the second figure adds the slow tests' data to the first's.
coverage: for-all-tests
	rm -rf .coverage-data
	$(BIN)/coverage run $(QUICK)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report > .coverage-data/test.txt
	$(BIN)/coverage run $(SLOW)
	$(BIN)/coverage combine --quiet --append
	$(BIN)/coverage report > .coverage-data/test-all.txt
	@grep TOTAL .coverage-data/test.txt .coverage-data/test-all.txt

for-quick-tests: .venv/.test
	$(BIN)/python -m tests.support.chromium

for-all-tests: for-quick-tests node_modules/.installed
	$(BIN)/python -m tests.support.firefox
	$(BIN)/python -m tests.support.go

test-docker: .venv/.test
	$(BIN)/pytest tests/docker/with_engine.py

vm: .venv/.installed
	$(BIN)/python -m tests.vm $(ARGS)

installs: .venv/.test
	$(BIN)/python -m tests.installs $(ONLY)

cluster: .venv/.test
	$(BIN)/python -m tests.cluster $(ARGS)

chaos: .venv/.test
	$(BIN)/python -m tests.chaos --faults $(FAULTS) $(ARGS)

soak: .venv/.test
	$(BIN)/python -m tests.chaos.soak $(ARGS)

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

lint: .venv/.lint node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(WITH_NODE) node_modules/.bin/eslint --max-warnings 0 .
	$(WITH_NODE) node .ci/check-types.mjs

docs: .venv/.installed
	$(BIN)/python docs/generate.py

schema: .venv/.installed
	$(BIN)/python -m seabattle_protocol.schema > docs/protocol.schema.json

vendor: node_modules/.installed
	$(WITH_NODE) node services/web/vendor.mjs

# Pins the newest versions that pyproject.toml allows, without download addresses.
# Two pins have no wheel somewhere, and are left open there: `make installs` finds those.
constraints:
	work=$$(mktemp -d) && $(PYTHON) -m venv $$work && $$work/bin/pip install --quiet '.[test,lint,bench]' \
		&& $$work/bin/pip list --format freeze --exclude seabattle --exclude pip --exclude setuptools \
		| sed "s/^cryptography==.*/&; sys_platform != 'darwin' or platform_machine != 'x86_64'/" \
		| sed "s/^numpy==.*/&; python_version < '3.15'/" \
		> constraints.txt; status=$$?; rm -rf $$work; exit $$status

$(BIN)/pip:
	@python=$$($(PYTHON) infra/find_python.py) && "$$python" -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/.installed

node_modules/.installed: package.json package-lock.json | .venv/.installed
	$(WITH_NODE) npm ci --include dev --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@
