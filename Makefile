PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Each agent has a folder of its own, named for its version, so that a new pin is installed afresh.
CLAUDE := .e2e/claude-2.1.358
CODEX := .e2e/codex-0.177.3
COPILOT := .e2e/copilot-1.0.102
GEMINI := .e2e/gemini-0.72.0

.PHONY: demo test test-agents test-codex lint bench docs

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

# Install scripts are off: they could start an agent outside the tests' network namespace.
NPM_INSTALL = npm install --loglevel error --ignore-scripts --no-save --no-package-lock --prefix $(@D)

.e2e/claude-%/.ready:
	$(NPM_INSTALL) @anthropic-ai/claude-code-linux-$$(node -p process.arch)@$*
	touch $@

.e2e/codex-%/.ready:
	$(NPM_INSTALL) @openai/codex@$*
	touch $@

.e2e/copilot-%/.ready:
	$(NPM_INSTALL) @github/copilot@$*
	touch $@

.e2e/gemini-%/.ready:
	$(NPM_INSTALL) @google/gemini-cli@$*
	touch $@

# The real agents against a scripted model on loopback. Linux only.
test-agents: $(READY) $(CLAUDE)/.ready $(CODEX)/.ready $(COPILOT)/.ready $(GEMINI)/.ready
	$(BIN)/pytest e2e --claude=$(CLAUDE) --codex=$(CODEX) --copilot=$(COPILOT) --gemini=$(GEMINI)

test-codex: $(READY) $(CODEX)/.ready
	$(BIN)/pytest e2e --codex=$(CODEX) -k codex

bench: $(READY)
	$(BIN)/python -m benchmarks

docs: $(READY)
	$(BIN)/python -m scripts.screenshot
	$(BIN)/python -m scripts.key_reference
