# Tests against the programs that beamgauge stands in for, each in an environment of its own.

.PHONY: peers interop

BEAMGAUGE_PEERS ?= .cache/peers
PEERS := $(abspath $(BEAMGAUGE_PEERS))

# TFDV 1.16.1 needs Python 3.11, and does not import beside a current Beam. Together about 4 GB.
PEER_PYTHON ?= python3.11
PEER_INSTALL = $(PEERS)/uv/bin/uv pip install --quiet --compile-bytecode --python $@.draft/bin/python

peers: $(PEERS)/tfdv $(PEERS)/tf

interop: export BEAMGAUGE_PEERS := $(PEERS)
interop: setup peers $(PEERS)/trainers $(PEERS)/airflow
	$(BIN)/pytest -q tests/interop
	$(PEERS)/trainers/bin/python -m pytest -q tests/interop/test_tensors_pytorch.py
	$(PEERS)/trainers/bin/python -m pytest -q tests/interop/test_tensors_tensorflow.py

# beamgauge beside PyTorch and TensorFlow, about 7 GB. The two abort if one process loads both.
$(PEERS)/trainers:
	$(new-peer)
	$(PEER_INSTALL) --editable '.[test]' torch tensorflow-cpu==2.21.0
	mv $@.draft $@

$(PEERS)/airflow:
	$(new-peer)
	$(PEER_INSTALL) 'apache-airflow>=3,<4'
	mv $@.draft $@

# An environment gets its name only once it is complete.
$(PEERS)/tfdv:
	$(new-peer)
	$(PEER_INSTALL) tensorflow-data-validation==1.16.1 'apache-beam[gcp]==2.60.0' google-crc32c \
		'setuptools<80'
	mv $@.draft $@

$(PEERS)/tf:
	$(new-peer)
	$(PEER_INSTALL) tensorflow-cpu==2.21.0 ydf==0.16.1 tensorflow-metadata==1.21.0 pandas pyarrow \
		google-crc32c
	$(PEER_INSTALL) --no-deps tfx-bsl==1.21.0
	mv $@.draft $@

define new-peer
	$(PEER_PYTHON) -m venv $(PEERS)/uv
	$(PEERS)/uv/bin/pip install --quiet uv
	$(PEERS)/uv/bin/uv venv --quiet --clear --relocatable --python $(PEER_PYTHON) $@.draft
endef
