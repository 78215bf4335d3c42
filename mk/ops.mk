# The tests of the client, the worker and the deployment, and the benchmarks of scale.
# `make ops/NAME` runs tests/ops/NAME.test.mjs.

OPS_TESTS := $(patsubst tests/%.test.mjs,%,$(sort $(wildcard tests/ops/*.test.mjs)))
OPS_TEST := node --test --test-reporter=spec

.PHONY: test-ops $(OPS_TESTS) fault-test soak soak-asan soak-tsan bench-server bench-load bench-workers
test-ops: $(OPS_TESTS)
$(OPS_TESTS): ops/%: built
	@$(OPS_TEST) tests/ops/$*.test.mjs
ops/load: build/bin-asan/wavejudge-server
ops/load: export WAVEJUDGE_TEST_SERVER := build/bin-asan/wavejudge-server
TESTS += test-ops

# The long form of ops/faults. FAULT_SEED picks another course.
fault-test: built
	@FAULT_SUBMISSIONS=500 $(OPS_TEST) tests/ops/faults.test.mjs

# The long form of ops/load, under ASan with UBSan and under TSan.
soak: soak-asan soak-tsan
soak-asan soak-tsan: soak-%: build/bin-%/wavejudge-server built
	@LOAD_ROUNDS=100 WAVEJUDGE_TEST_SERVER=$< $(OPS_TEST) tests/ops/load.test.mjs

bench-server bench-load bench-workers: bench-%: built
	@ulimit -n $$(ulimit -Hn) && node tests/bench/scale/$*.mjs
BENCHES += bench-server bench-load bench-workers
