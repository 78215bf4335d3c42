# The problems: the runtime that references are linked with, and the tests of their soundness.

# Inputs of 2^27 elements are made on the CPU, so these loops must vectorise.
build/obj/common/problem/element.o: FILE_FLAGS := -O3
