# The kernels under AddressSanitizer and UBSan, in a copy of the package. These need clang.

.PHONY: sanitized test-sanitized fuzz

SANITIZED := .cache/sanitized
FUZZ_SECONDS ?= 600
FUZZ_FLAGS ?= -max_total_time=$(FUZZ_SECONDS)
FUZZ_TARGETS ?= framing examples sequence_examples profile variants \
	csv_files csv_cells number_cells json_files json_values iso_times indexed_strings
# Cython's own wrappers add 0 to a null pointer.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize=pointer-overflow -fno-sanitize-recover=all

COPY_SOURCES := git ls-files -co --exclude-standard | tar -cf - -T - | tar -xf - -C $(SANITIZED)/beamgauge
# Atheris brings libFuzzer and both sanitizers' run-time libraries in one file.
# Python allocates all the time, so each allocation records little of its stack.
RUN_SANITIZED = env PYTHONPATH=$(abspath $(SANITIZED)) PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=2:quarantine_size_mb=32 \
	LD_PRELOAD="$$($(BIN)/python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so" \
	$(abspath $(BIN))/python

$(SANITIZED)/built: $(VENV)/installed
	$(BIN)/pip install --quiet atheris Cython 'setuptools>=77'
	rm -rf $(SANITIZED)/beamgauge && mkdir -p $(SANITIZED)/beamgauge
	$(COPY_SOURCES)
	cd $(SANITIZED)/beamgauge && CC=clang LDSHARED='clang -shared' CCC_OVERRIDE_OPTIONS='#O1' \
		CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link -w' \
		$(abspath $(BIN))/python setup.py --quiet build_ext --inplace
	touch $@

# Python's files change without a new build.
sanitized: $(SANITIZED)/built
	$(COPY_SOURCES)

test-sanitized: sanitized
	$(RUN_SANITIZED) -m pytest -q tests/kernels tests/coders/test_examples.py \
		tests/coders/test_hashing.py tests/joins/test_join.py \
		tests/coders/formats tests/coders/tensors tests/accumulators tests/profiling
	$(MAKE) fuzz FUZZ_FLAGS=-runs=0  # Only the seeds, so that the outcome is the same each time.

fuzz: $(addprefix fuzz-,$(FUZZ_TARGETS))

fuzz-%: sanitized
	mkdir -p $(SANITIZED)/corpus/$*
	$(RUN_SANITIZED) tests/fuzz/fuzz.py $* $(SANITIZED)/corpus/$* -max_len=8192 -len_control=10 \
		-timeout=60 -entropic_scale_per_exec_time=1 -print_final_stats=1 \
		-artifact_prefix=$(SANITIZED)/$*- $(FUZZ_FLAGS)
