PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
CODEX := .e2e/node_modules/.bin/codex

.PHONY: demo test test-codex lint bench docs

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/armor demo

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest -n auto

$(CODEX):
	npm install --silent --no-save --no-package-lock --prefix .e2e @openai/codex@0.177.3

# The real Codex CLI against a scripted model on loopback.
test-codex: $(READY) $(CODEX)
	ARMOR_TEST_CODEX=$(CURDIR)/$(CODEX) $(BIN)/pytest e2e

bench: $(READY)
	$(BIN)/python -m benchmarks

docs: $(READY)
	$(BIN)/python -m scripts.screenshot
	$(BIN)/python -m scripts.key_reference
