# Tests on real runners, remote files and other versions. They use the built wheel, not the checkout.

.PHONY: test-dask test-prism test-flink test-flink-embedded test-dataflow test-stores test-versions

RUNNERS := .cache/runners
FLINK_VERSION ?= 2.2.1
HDFS_JARS := $(patsubst %,org.apache.hadoop:hadoop-client-%:3.4.1,api runtime minicluster) \
	org.slf4j:slf4j-api:1.7.36 commons-logging:commons-logging:1.2 junit:junit:4.13.2 \
	javax.xml.bind:jaxb-api:2.3.1 javax.activation:activation:1.1.1
OLDEST_PYTHON ?= 3.11
NEWEST_PYTHON ?= 3.13

UV := $(RUNNERS)/uv/bin/uv
CLIENT := $(RUNNERS)/client/bin/python
CLIENT_EXTRAS := aws,dask,gcp,test
PACKAGE_SOURCES := $(wildcard $(shell git ls-files -co --exclude-standard -- \
	':!tests' ':!docs' ':!benchmarks' ':!configs' ':!.*'))
BEAM_VERSION = $$($(CLIENT) -m pip freeze | sed -n 's/^apache-beam==//p')
# uv looks for interpreters on the PATH, where pyenv puts only the selected ones.
PYENV_PATH = $(subst $() ,:,$(wildcard $(shell pyenv root 2>/dev/null)/versions/3.*/bin))
LOOPBACK_ONLY := unshare --net --map-root-user sh -c 'ip link set lo up && exec "$$@"' --
RUNNER_TEST := $(LOOPBACK_ONLY) env -u PYTHONPATH $(CLIENT) -m pytest

test-dask: $(RUNNERS)/client.done
	$(RUNNER_TEST) tests/runners/test_dask.py

test-prism: $(RUNNERS)/prism
	$(RUNNER_TEST) tests/runners/test_prism.py

test-flink: $(RUNNERS)/job-server.jar $(RUNNERS)/flink.done
	$(RUNNER_TEST) tests/runners/test_flink.py

test-flink-embedded: $(RUNNERS)/job-server.jar
	$(RUNNER_TEST) tests/runners/test_flink.py -k embedded

test-dataflow: $(RUNNERS)/wheelhouse.done
	$(RUNNER_TEST) tests/runners/test_dataflow.py

test-stores: $(RUNNERS)/client.done $(RUNNERS)/fake-gcs-server $(RUNNERS)/azurite $(RUNNERS)/hdfs
	$(RUNNER_TEST) tests/runners/test_stores.py

# The oldest set also takes the kernels' portable path, which CPUs without CRC instructions use.
test-versions: $(RUNNERS)/oldest.txt
	$(call test-with,oldest,$(OLDEST_PYTHON),-DBEAMGAUGE_PORTABLE,--constraints $<)
	$(call test-with,newest,$(NEWEST_PYTHON),,)

# Each dependency at the very version that pyproject.toml declares as its lowest.
$(RUNNERS)/oldest.txt: pyproject.toml | $(UV)
	sed -n '/^dependencies/,/^]/s/^ *"\([^>]*\)>=\([^,;"]*\).*/\1==\2/p' $< > $@

# $(call install,NAME,PYTHON,EXTRAS,CPPFLAGS,ARGUMENTS): a fresh environment with a fresh wheel.
define install
	PATH="$$PATH:$(PYENV_PATH)" $(UV) venv -q --clear --no-python-downloads --python $2 $(RUNNERS)/$1
	CPPFLAGS=$4 $(UV) build -q --python $(RUNNERS)/$1/bin/python --out-dir $(RUNNERS)/$1/dist
	$(UV) pip install -q --python $(RUNNERS)/$1/bin/python $5 "$$(ls ./$(RUNNERS)/$1/dist/*.whl)[$3]"
endef

# $(call test-with,NAME,PYTHON,CPPFLAGS,ARGUMENTS)
define test-with
	$(call install,$1,$2,test,$3,$4)
	$(UV) pip list --python $(RUNNERS)/$1/bin/python | grep -E '^(apache-beam|numpy|protobuf|pyarrow) '
	env -u PYTHONPATH $(RUNNERS)/$1/bin/python -m pytest -q -n auto
endef

$(UV):
	$(PYTHON) -m venv $(RUNNERS)/uv
	$(RUNNERS)/uv/bin/pip install -q uv

$(RUNNERS)/client.done: $(PACKAGE_SOURCES) | $(UV)
	$(call install,client,$(PYTHON),$(CLIENT_EXTRAS),,pip 'moto[server]' 'apache-beam[azure]' hdfs)
	touch $@

# What a Dataflow worker has in its image or gets from the package index.
$(RUNNERS)/wheelhouse.done: $(RUNNERS)/client.done
	$(CLIENT) -m pip download -q --dest $(basename $@) $(basename $<)/dist/*.whl \
		Cython pip setuptools
	rm $(basename $@)/beamgauge-*.whl
	touch $@

$(RUNNERS)/prism: | $(RUNNERS)/client.done
	GOBIN="$(abspath $(RUNNERS))" go install github.com/apache/beam/sdks/v2/go/cmd/prism@v$(BEAM_VERSION)

$(RUNNERS)/fake-gcs-server:
	GOBIN="$(abspath $(RUNNERS))" go install github.com/fsouza/fake-gcs-server@v1.56.1

$(RUNNERS)/azurite:
	npm install --silent --prefix $@ azurite@3.37.0

$(RUNNERS)/hdfs:
	for jar in $(HDFS_JARS); do \
		mvn -q -B dependency:copy -DoutputDirectory=$@.part -Dartifact=$$jar || exit; \
	done
	mv $@.part $@

$(RUNNERS)/job-server.jar: | $(RUNNERS)/client.done
	mvn -q -B dependency:copy -DoutputDirectory=$(RUNNERS) -Dmdep.stripVersion \
		-Dartifact=org.apache.beam:beam-runners-flink-$(basename $(FLINK_VERSION))-job-server:$(BEAM_VERSION)
	mv $(RUNNERS)/beam-runners-flink-*-job-server.jar $@

# Flink's own Python packages hold its distribution: the jars in one, the scripts in the other.
$(RUNNERS)/flink.done: | $(UV)
	$(UV) pip install -q --python $(PYTHON) --no-deps --target $(basename $@) \
		apache-flink==$(FLINK_VERSION) apache-flink-libraries==$(FLINK_VERSION)
	touch $@
