.PHONY: test-hardening

# Needs Linux, where `unshare` may make the namespace in which a small disk is mounted.
test-hardening: setup
	$(BIN)/pytest -q -n auto tests/hardening
