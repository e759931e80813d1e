# The checks that take too long for CI.

FUZZ_TARGETS := $(or $(TARGET),$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_BUILD := BUILD=build/fuzz CC=clang HARDENING= LDFLAGS=-fsanitize=fuzzer \
	CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link'

.PHONY: fuzz soak

# SECONDS each, and TARGET for one alone. What it has learnt, and any finding, stays in build/fuzz.
fuzz:
	@deploy/install-packages build test fuzz
	@$(MAKE) -s -j$(JOBS) $(FUZZ_BUILD) $(FUZZ_TARGETS:%=build/fuzz/tests/fuzz/%)
	@$(PYTHON) -B tests/fuzz/seeds.py build/fuzz/corpus
	@$(MAKE) -s -j$(JOBS) -k $(FUZZ_TARGETS:%=fuzz-%)

fuzz-%:
	@build/fuzz/tests/fuzz/$* -max_total_time=$(or $(SECONDS),600) -max_len=20000 -timeout=60 \
		-close_fd_mask=3 -artifact_prefix=build/fuzz/$*- build/fuzz/corpus/$* 2>build/fuzz/$*.log \
		|| { tail -n 60 build/fuzz/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 build/fuzz/$*.log)"

soak:
	@deploy/install-packages build test
	@$(MAKE) -s -j$(JOBS) programs $(BUILD)/tests/bench/load
	@$(PYTHON) -B tests/bench/soak.py $(or $(MINUTES),30)
