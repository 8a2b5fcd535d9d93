# Needs Python 3.11 or later. The first target that runs sets up .venv. Choose a Python with `make PYTHON=python3.13`.

PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$each -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$each && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock

.PHONY: help demo test test-postgres lint format docs baseline catalogs lock hermes tryton temporal check-wheel check-pins

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1: \2/p' Makefile

demo: .venv/.andon ## Open the control room on a sample company; with no terminal, print its walkthrough
	$(BIN)/andon demo

# Under CI=true the tests insist on PostgreSQL, Chromium and Hermes, which only .ci/run provides.
test: .venv/.tools ## Run the tests, on PostgreSQL too if ANDON_TEST_POSTGRES_URL is set
	$(if $(ANDON_TEST_POSTGRES_URL),,CI=) $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

test-postgres: .venv/.tools ## Run on PostgreSQL the tests that `make test` runs on SQLite alone
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --on-postgres

lint: .venv/.tools ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.tools ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

docs: .venv/.andon ## Rewrite docs/commands.md from the declarations
	$(BIN)/python -m andon.faces.cli.reference docs/commands.md

baseline: .venv/.andon ## Rewrite the script that creates a SQLite store, after adding a migration
	$(BIN)/python -m andon.store.migrations.baseline

catalogs: .venv/.andon ## Add new texts to the message catalogs, to be translated
	$(BIN)/python -m andon.faces.web.catalogs

lock: .venv/.python ## Bring requirements.lock in line with pyproject.toml; UPGRADE=1 takes the newest releases
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--custom-compile-command "make lock" $(if $(UPGRADE),--upgrade) --output-file requirements.lock

hermes: .venv/.hermes ## Install Hermes 0.19.0 (Python 3.11 to 3.13) beside Andon, so that the tests drive it too

tryton: .venv/tryton/template.sqlite ## Install Tryton 8.2 and set up its database once, so that the tests order from it

temporal: .venv/.python ## Install Temporal's development server with micromamba, so that the tests use it
	command -v temporal || test -x .venv/temporal/bin/temporal || \
		micromamba create --yes --quiet --prefix $(CURDIR)/.venv/temporal --channel conda-forge temporalio-cli

check-pins: .venv/.python ## Check that Andon resolves against the pins of later Hermes releases
	$(BIN)/python -m pip install --quiet uv
	bash .ci/check-pins $(BIN)/uv

check-wheel: .venv/.python ## Build the wheel, install it afresh and run it outside the checkout
	bash .ci/check-wheel $(BIN)/python

.venv/.python:
	@test -n "$(PYTHON)" || { echo "Andon needs Python 3.11 or later, and none was found." >&2; exit 1; }
	$(PYTHON) -m venv .venv
	@touch $@

.venv/.andon: .venv/.python pyproject.toml requirements.lock
	$(INSTALL) --editable .
	@$(BIN)/python -m compileall -q src  # pip compiles only what it copies
	@touch $@

# An environment of its own, since Hermes pins other versions than requirements.lock does.
.venv/.hermes: .venv/.python pyproject.toml
	$(PYTHON) -m venv .venv/hermes
	.venv/hermes/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
		'hermes-agent[web,mcp]==0.19.0' --editable '.[postgres]'
	@touch $@

# An environment of its own, since Tryton is under the GPL and the tests only speak HTTP to it. They copy the database.
.venv/tryton/template.sqlite: | .venv/.python
	$(PYTHON) -m venv --clear --without-pip $(@D)
	$(BIN)/python -m pip --python $(@D)/bin/python install --quiet --disable-pip-version-check --no-compile \
		$(foreach each,trytond trytond-purchase trytond-sale trytond-production,'$(each)==8.2.*')
	cd $(@D) && touch new.sqlite && echo only-for-tests >password && \
		TRYTONPASSFILE=password TRYTOND_DATABASE__PATH=$$PWD bin/trytond-admin --database new \
		--update purchase sale production --activate-dependencies --email admin@example.com --password
	$(BIN)/python -c 'import sqlite3; sqlite3.connect("$(@D)/new.sqlite").execute("VACUUM INTO ?", ["$@"])'

.venv/.tools: .venv/.andon
	$(INSTALL) --editable '.[dev]'
	@touch $@
