# `make run` starts Plainer and `make test` tests it. Each sets up .venv first if need be.
PYTHON ?= $(shell for p in python3.12 python3.11 python3; do $$p -c '' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
TORCH := torch==2.13.0
PAGE_SOURCES := $(shell find static -type f -not -path 'static/dist/*')

.PHONY: run test lint prerequisites

run: .venv/installed static/dist/write.js
	$(BIN)/plainer serve $(ARGS)

test: .venv/installed-dev static/dist/write.js
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run check

prerequisites:
	@PYTHON="$(PYTHON)" sh .ci/prerequisites

.venv/installed: pyproject.toml | prerequisites
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

# Only training and benchmarks use torch. Its default Linux build brings gigabytes of CUDA, so
# try for the CPU build first.
.venv/installed-dev: .venv/installed
	$(BIN)/python -c 'import torch' 2>/dev/null \
		|| $(BIN)/pip install '$(TORCH)+cpu' 2>/dev/null \
		|| $(BIN)/pip install --retries 1 '$(TORCH)' --index-url https://download.pytorch.org/whl/cpu \
		|| echo 'No CPU build of torch was found, so the default build will be installed.'
	$(BIN)/pip install -e '.[dev]'
	touch $@

node_modules/installed: package-lock.json | prerequisites
	npm ci --no-audit --no-fund
	touch $@

static/dist/write.js: node_modules/installed $(PAGE_SOURCES)
	npm run build
