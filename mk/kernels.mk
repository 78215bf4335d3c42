# Triton, the optional second language, and the worked kernels' benchmark.

$(LIB)/triton-host/%.py: judge/triton/runtime/%.py
	@mkdir -p $(@D) && cp $< $@
BUILT += $(patsubst judge/triton/runtime/%,$(LIB)/triton-host/%,$(wildcard judge/triton/runtime/*.py))

.PHONY: triton bench-vendor
triton: $(LIB)/triton/installed
$(LIB)/triton/installed:
	@deploy/triton.sh $(@D)

# Not among BENCHES: it needs an NVIDIA GPU, nvcc and PyTorch. SLUGS narrows it to some problems.
bench-vendor:
	@python3 -B tests/bench/vendor/compare.py $(SLUGS)
