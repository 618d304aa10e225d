.PHONY: workloads benchmark benchmark-sizing

WORKLOADS ?= .cache/workloads
TAXI ?= ../shared/data/taxi/examples
BENCHMARKS ?= versus_tfdv scaling parsing tables dataspec
PLAIN := .cache/plain

workloads: $(WORKLOADS)/visits

$(WORKLOADS)/visits: | setup
	$(BIN)/python benchmarks/workloads.py $(WORKLOADS) --taxi $(TAXI)

# As a user installs it: Beam imports pandas and IPython, which the tests bring, if they are there.
benchmark: export BEAMGAUGE_PEERS := $(PEERS)
benchmark: workloads peers
	$(PYTHON) -m venv --clear $(PLAIN)
	$(PLAIN)/bin/pip install --quiet .
	for script in $(BENCHMARKS); do $(PLAIN)/bin/python benchmarks/$$script.py $(WORKLOADS) || exit; done

benchmark-sizing: workloads
	$(BIN)/pip install --quiet 'apache-beam[dask]'
	$(BIN)/python benchmarks/sizing.py $(WORKLOADS)
