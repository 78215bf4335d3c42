# The judge's end-to-end tests. `make judge/test_NAME` runs tests/judge/test_NAME.py.

JUDGE_TESTS := $(patsubst tests/%.py,%,$(sort $(wildcard tests/judge/test_*.py)))

.PHONY: test-judge $(JUDGE_TESTS)
test-judge: $(JUDGE_TESTS)
$(JUDGE_TESTS): judge/%:
	@python3 -B tests/judge/run.py $*
TESTS += test-judge

# The judge's own kernels are built on the machine that has the card, from this one file.
$(LIB)/harness.hip: common/problem/fill.h judge/device/runtime/mailbox.h \
		judge/device/runtime/harness.hip
	@mkdir -p $(@D) && { echo '#include <hip/hip_runtime.h>'; cat $^; } >$@
BUILT += $(LIB)/harness.hip

# The stand-in for libamdhip64, built against the real HIP headers and backed by the emulator.
HIP_INCLUDE = $(firstword $(patsubst %/hip/hip_runtime_api.h,%,$(wildcard \
	$(addsuffix /include/hip/hip_runtime_api.h,$(LIB)/toolchain/usr $(ROCM_PATH) /opt/rocm /usr))))
STAND_IN_OBJECTS := $(patsubst %.c,build/obj/%.o,$(wildcard tests/stand_in/*.c))
$(STAND_IN_OBJECTS): FILE_FLAGS = -fPIC -isystem $(HIP_INCLUDE)
build/tidy/tests/stand_in/%: TIDY_FLAGS = -isystem $(HIP_INCLUDE)
build/stand-in/libamdhip64.so: $(STAND_IN_OBJECTS) build/obj/judge.a build/obj/common.a
	@mkdir -p $(@D)
	@$(CC) -shared -Wl,--version-script=tests/stand_in/exports.map $^ $(JUDGE_LIBS) -o $@
judge/test_hip_device: build/stand-in/libamdhip64.so

# The real one. Where it cannot be had, its test is skipped.
build/real-hip/unpacked:
	@tests/real_hip/unpack.sh $(@D) || true
build/real-hip/load: build/obj/tests/real_hip/load.o build/obj/judge.a build/obj/common.a
	@mkdir -p $(@D) && $(CC) $^ -Wl,--as-needed $(JUDGE_LIBS) -o $@
judge/test_real_hip: build/real-hip/unpacked build/real-hip/load

# For the owner of a card: the verdicts and the cheats on it, then the steadiness of its times.
GPU ?= $(if $(wildcard /dev/nvidiactl),cuda,hip)
.PHONY: gpu-test
gpu-test: all
	WAVEJUDGE_TEST_DEVICE=$(GPU) python3 -B tests/judge/run.py test_verdicts test_cheats
	WAVEJUDGE_TEST_DEVICE=$(GPU) python3 -B tests/judge/bench_card.py

.PHONY: bench-judge
bench-judge:
	@PYTHONPATH=tests/emu python3 -B tests/judge/bench_verdict.py
BENCHES += bench-judge
