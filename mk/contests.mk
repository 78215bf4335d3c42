# The contest benchmarks, and the saved site that later versions must open.

.PHONY: bench-contest bench-contest-load fixture
bench-contest: built
	@ulimit -n $$(ulimit -Hn) && node tests/bench/scale/contest.mjs
bench-contest-load: built
	@node tests/bench/scale/contest-load.mjs
BENCHES += bench-contest bench-contest-load

# Saves this version's site in tests/fixtures. Those of released versions are never made again.
fixture: built
	@node tests/fixtures/make.mjs $(VERSION)
	@node tests/fixtures/make-practice.mjs $(VERSION)
