# Each target makes the environment in .venv first, if it is not there.
PYTHON ?= python3
BIN = .venv/bin
HAS_PANGO = $(BIN)/python -c 'import weasyprint' >/dev/null 2>&1
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

demo: .venv/extras-all pango
	@if $(HAS_PANGO); then $(BIN)/lda-report demo; else \
		echo "Pango could not be installed, so the demo is in HTML only. The README says how to install it."; \
		mkdir -p demo && $(BIN)/lda-report run sample_data/wdbc.csv sample_data/wdbc.yaml -o demo/report.html; fi

test: .venv/extras-test pango
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto

lint: .venv/extras-lint
	$(BIN)/ruff format --check . .ci
	$(BIN)/ruff check . .ci
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/extras-test pango
	$(BIN)/python tests/benchmarks/side_by_side.py

# WeasyPrint sets the PDF's text with Pango, which pip cannot install.
pango:
	-@$(HAS_PANGO) || { echo "Installing Pango, which PDF output needs."; \
		if command -v apt-get >/dev/null; then $(SUDO) apt-get update -qq && \
			$(SUDO) apt-get install -y -qq libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0; \
		elif command -v dnf >/dev/null; then $(SUDO) dnf install -y pango; \
		else brew install pango; fi; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/extras-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e '.[all,$*]'
	@touch $@

.NOTPARALLEL:
.PHONY: demo test lint bench pango
