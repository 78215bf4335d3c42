# The contest benchmark, and the saved site that later versions must open.

.PHONY: bench-contest fixture
bench-contest: built
	@ulimit -n $$(ulimit -Hn) && node tests/bench/scale/contest.mjs
BENCHES += bench-contest

# Saves this version's site in tests/fixtures. Those of released versions are never made again.
fixture: built
	@node tests/fixtures/make.mjs $(VERSION)
