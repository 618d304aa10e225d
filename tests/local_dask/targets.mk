.PHONY: test-dask-local

test-dask-local: setup
	$(BIN)/pip install --quiet 'apache-beam[dask]'
	$(BIN)/pytest -q tests/local_dask
