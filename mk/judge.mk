# The judge's end-to-end tests. `make judge/test_NAME` runs tests/judge/test_NAME.py.

JUDGE_TESTS := $(patsubst tests/%.py,%,$(sort $(wildcard tests/judge/test_*.py)))

.PHONY: test-judge $(JUDGE_TESTS)
test-judge: $(JUDGE_TESTS)
$(JUDGE_TESTS): judge/%:
	@python3 -B tests/judge/run.py $*
TESTS += test-judge
