# `make demo` and `make test` do all the set-up. `make lint` runs the static checks.
PYTHON ?= python3
EXTRAS ?= cluster,dev
WHEELS ?= $(HOME)/.cache/tellapart/wheels
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check -qq
LLAMA := $(shell grep '^llama-cpp-python' constraints.txt)
LEAN := -DLLAVA_BUILD=OFF -DCMAKE_PROJECT_llama_cpp_INCLUDE=$(CURDIR)/.ci/llama-lean.cmake

.PHONY: demo test test-quick lint docs install

demo: install
	@echo "==> Getting the starter model and the encoders (1.4 GB, once)"
	@$(BIN)/tellapart models pull starter
	@$(BIN)/tellapart judge --example --model starter --strategy research

test: install
	@echo "==> Getting the models that the tests use (once)"
	@$(BIN)/tellapart models pull starter starter-135m
	@echo "==> Running the tests (about 12 minutes on 2 cores)"
	@$(BIN)/python -m pytest

test-quick: install
	@$(BIN)/python -m pytest -q -m 'not slow'

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python
	$(BIN)/lint-imports

docs: install
	$(BIN)/python .ci/commands.py > docs/commands.md

# The download of the packages overlaps with the compilation of llama.cpp.
install:
	@$(MAKE) --no-print-directory -s -j2 .venv/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tellapart needs Python 3.11 or later: run make PYTHON=python3.11")'
	@echo "==> Making a virtual environment in .venv"
	@$(PYTHON) -m venv .venv

.venv/packages: pyproject.toml constraints.txt | $(BIN)/python
	@echo "==> Installing the Python packages (about 3 minutes)"
	@$(PIP) install -c constraints.txt -e '.[$(EXTRAS)]'
	@touch $@

.venv/llama-wheel: constraints.txt | $(BIN)/python
	@$(PIP) download --no-index --no-deps --find-links '$(WHEELS)' --dest .venv/wheel $(LLAMA) 2>/dev/null || { \
		echo "==> Compiling llama.cpp (about 4 minutes on 2 cores, once; the result is kept in $(WHEELS))"; \
		CMAKE_ARGS="$(LEAN) $$CMAKE_ARGS" $(PIP) wheel --no-deps --no-cache-dir --wheel-dir '$(WHEELS)' $(LLAMA); }
	@touch $@

.venv/installed: .venv/packages .venv/llama-wheel
	@$(PIP) install -c constraints.txt --find-links '$(WHEELS)' --only-binary llama-cpp-python $(LLAMA)
	@$(BIN)/python -m compileall -q agent evals graphs tools
	@touch $@
