PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt

.PHONY: run test check messages

run: .venv/.run
	@exec $(BIN)/tarjih serve --demo $(ARGS)

test: .venv/.test
	$(BIN)/pytest $(ARGS)

check: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext.
messages: .venv/.run
	$(BIN)/tarjih makemessages --locale ar --locale ur --no-location --no-obsolete --no-wrap --ignore tests
	$(BIN)/tarjih compilemessages --ignore .venv

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tarjih needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	@touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[evaluate]' --group dev
	@touch $@ .venv/.run
