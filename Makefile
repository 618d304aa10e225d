PYTHON ?= python3
VENV ?= .venv
ACTIONLINT ?= actionlint
BIN := $(VENV)/bin
KERNEL_SOURCES := $(wildcard kernels/*.pyx kernels/*.pxd kernels/*.h)

.PHONY: setup demo docs test lint lint-workflows clean

setup: $(VENV)/installed

$(VENV)/installed: pyproject.toml setup.py $(KERNEL_SOURCES)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	touch $@

demo: setup
	$(BIN)/beamgauge demo -o demo

# The reference is read from a copy of the source, in a folder with the package's name.
docs: setup
	$(BIN)/pip install --quiet 'mkdocs<2' pygments 'mkdocstrings[python]'
	rm -rf .cache/manual && mkdir -p .cache/manual/beamgauge
	git ls-files -co --exclude-standard '*.py' '*.pyi' ':!tests' ':!benchmarks' ':!docs' | \
		tar -cf - -T - | tar -xf - -C .cache/manual/beamgauge
	$(BIN)/mkdocs build

test: setup
	$(BIN)/pytest -q -n auto

# mypy finds a package by its folder's name, which the checkout need not have.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .cache/types && ln -sfn ../.. .cache/types/beamgauge
	cd .cache/types && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml -p beamgauge
	PYTHONPATH=.cache/types $(BIN)/lint-imports --no-cache --no-logo

lint-workflows:
	$(ACTIONLINT) .github/workflows/*.yml

clean:
	rm -rf $(VENV) .cache build demo dist out *.egg-info kernels/*.c kernels/*.so

# Whatever needs more than Python and a C compiler has its targets beside it.
include $(wildcard tests/*/targets.mk benchmarks/targets.mk)
