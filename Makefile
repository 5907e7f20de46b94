PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# The tests start many child processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test collect lint preview preview-yelp

install: .venv/.app

demo: .venv/.app
	@$(BIN)/fairfork demo

test:
	$(MAKE) -j 2 lint collect
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 3 --dist worksteal

# Otherwise each of pytest's workers would compile the same libraries and tests at once. Errors show in the real run.
collect: .venv/.dev
	-$(BIN)/pytest --collect-only > /dev/null

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

preview: .venv/.preview
	$(BIN)/python -m tests.preview

preview-yelp: .venv/.preview
	$(BIN)/python -m tests.preview --yelp

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	@touch $@

.venv/.%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --no-compile -c constraints.txt -e ".[$*]"
	@touch $@
