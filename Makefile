PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed
READY := $(VENV)/ready
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
ASSIGNMENTS := $(notdir $(patsubst %/assignment.toml,%,$(wildcard solutions/*/assignment.toml)))

export OPENBLAS_NUM_THREADS ?= 1
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-slow seeds mutants bench gradescope assignments

demo: $(INSTALLED)
	$(BIN)/svmkit demo

test: export XDG_CACHE_HOME = $(CURDIR)/.cache
test: lint
	$(BIN)/svmkit verify
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy autograder/svmkit datasets
	for name in $(ASSIGNMENTS); do \
		MYPYPATH=solutions/common $(BIN)/mypy --disable-error-code name-defined solutions/$$name/$$name.py || exit 1; \
	done

test-slow: $(READY)
	$(BIN)/pytest -q -n auto -m slow

gradescope: $(READY)
	$(BIN)/pytest -q -s -m image

bench: $(READY)
	$(BIN)/python tests/sweeps/bench.py

mutants: $(READY)
	$(BIN)/python tests/sweeps/mutants.py

seeds: $(READY)
	$(BIN)/svmkit verify --seeds 200

assignments: $(READY)
	$(BIN)/svmkit build --out build
	for name in $(ASSIGNMENTS); do \
		rm -rf assignments/$$name && \
		$(BIN)/python -m zipfile -e build/$$name/student.zip assignments || exit 1; \
	done

# The demo imports a small part of the packages, so Python compiles only that, as it goes.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --no-compile -e .
	touch $@

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e '.[dev]'
	touch $@ $(INSTALLED)
