PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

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

# The real Codex CLI against a scripted model on loopback. Needs npm.
test-codex: $(READY)
	npm install --silent --no-save --no-package-lock --prefix .e2e @openai/codex@0.177.3
	ARMOR_TEST_CODEX=$(CURDIR)/.e2e/node_modules/.bin/codex $(BIN)/pytest e2e

bench: $(READY)
	$(BIN)/python -m benchmarks

docs: $(READY)
	$(BIN)/python -m scripts.screenshot
	$(BIN)/python -m scripts.key_reference
