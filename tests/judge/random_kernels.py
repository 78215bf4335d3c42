"""Seeded random functions whose every step is defined, so that any two compilers must agree."""

import random

UNSIGNED = {"u8": 8, "u16": 16, "u32": 32, "u64": 64}
INTEGERS = {**UNSIGNED, "i8": 8, "i16": 16, "i32": 32, "i64": 64}
REALS = {"f16": "f16", "f32": "f", "f64": ""}  # each with the suffix of its builtins
SCALARS = [*INTEGERS, *REALS, "u32", "u32", "i32", "f32", "f32"]
PAIRS = {"u16x2": "u16", "i16x2": "i16", "f16x2": "f16"}
COPIES = 3
INPUT_WORDS = 8
OUTPUT_WORDS = COPIES * (len(INTEGERS) + len(REALS) + 2 * len(PAIRS))

PRELUDE = """
#ifdef __HIP__
#define FUNCTION static __attribute__((device))
#else
#define FUNCTION static
// The C library has no functions of halves. Each of these is exact when done in float.
#define IN_FLOAT(name) (_Float16)__builtin_##name##f
#define __builtin_sqrtf16 IN_FLOAT(sqrt)
#define __builtin_floorf16 IN_FLOAT(floor)
#define __builtin_ceilf16 IN_FLOAT(ceil)
#define __builtin_truncf16 IN_FLOAT(trunc)
#define __builtin_rintf16 IN_FLOAT(rint)
#define __builtin_fminf16 IN_FLOAT(fmin)
#define __builtin_fmaxf16 IN_FLOAT(fmax)
#endif
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef unsigned long long u64; typedef signed char i8; typedef short i16; typedef int i32;
typedef long long i64; typedef _Float16 f16; typedef float f32; typedef double f64;
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef i16 i16x2 __attribute__((ext_vector_type(2)));
typedef f16 f16x2 __attribute__((ext_vector_type(2)));

// Which NaN, and the sign of the least of two zeros, are the processor's choice.
FUNCTION u64 word_of(f64 x) { return x != x ? 1 : x == 0 ? 0 : __builtin_bit_cast(u64, x); }
template <class T> FUNCTION T tame(T x) { return x != x || x == 0 ? (T)0.75 : x; }
template <class T, class R> FUNCTION T truncated(R x, R low, R high) {
    return x > low && x < high ? (T)x : (T)7;
}
template <class T> FUNCTION T divisor(T x) { return x == 0 || x == (T)-1 ? (T)3 : x; }
FUNCTION __attribute__((noinline)) u64 called(u32 a, u64 b, f32 c) {
    return a & 4 ? b * a + (c > 1) : b >> (a & 63);
}
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def variable(self, kind):
        return f"{kind}_{self.random.randrange(COPIES)}"

    def leaf(self, kind):
        lot = self.random.random()
        if lot < 0.65:
            return self.variable(kind)
        if lot < 0.8:  # the same in every lane, so the scalar unit computes with it
            word = f"shared[{self.random.randrange(INPUT_WORDS)}]"
            return f"({kind})((f32)(i16){word} / 64)" if kind in REALS else f"({kind}){word}"
        if kind in REALS:
            return f"({kind}){self.pick([0.5, -1.0, 2.0, 4.0, 0.15915494, 3.7, -1e-3, 100.25])}"
        constants = [1, 2, 7, 16, 64, 255, 0xFFFF, 0xFFFFFF, -1, -16, self.random.getrandbits(63)]
        return f"({kind}){self.pick(constants)}ll"

    def condition(self, depth):
        kind = self.pick(SCALARS)
        comparison = self.pick(["<", "<=", "==", "!=", ">", ">="])
        test = f"({self.value(kind, depth)} {comparison} {self.value(kind, depth)})"
        if self.random.random() < 0.2:
            return f"(!{test} {self.pick(['&&', '||', '!='])} {self.condition(0)})"
        return test

    def conversion(self, kind, depth):
        if self.random.random() < 0.15:
            return f"({kind})(i32)({self.pair('i16x2', 1)}).{self.pick('xy')}"
        source = self.pick(SCALARS)
        value = self.value(source, depth)
        if source in REALS and kind in INTEGERS:
            high = min(2.0 ** (INTEGERS[kind] - 1), 6e4 if source == "f16" else 1e18)
            low = 0 if kind in UNSIGNED else -high
            return f"truncated<{kind}, {source}>({value}, {low}, {high})"
        # Some runtimes round these twice.
        return f"({kind})(f32){value}" if kind == "f16" else f"({kind}){value}"

    def integer_forms(self, kind):
        bits = INTEGERS[kind]
        wide = "u64" if bits == 64 else "u32"
        a, b, c = (f"({wide}){{{name}}}" for name in "abc")
        shift = f"({{b}} & {bits - 1})"
        return [
            *(f"{a} {operator} {b}" for operator in "+-*&|^"),
            *(
                f"{a} * {b} + {c}",
                f"{a} + {b} + {c}",
                f"({a} & {b}) | (~{a} & {c})",
                f"~({a} ^ {b})",
            ),
            *(f"{a} << {shift}", f"{{a}} >> {shift}", f"({a} << 3) + {b}", "({a} >> 3) & 31"),
            *("{a} / divisor({b})", "{a} % divisor({b})", "{a} / 7", "{a} % 10"),
            *(f"__builtin_elementwise_{name}({{a}}, {{b}})" for name in ("min", "max")),
            *(f"__builtin_elementwise_{name}_sat({{a}}, {{b}})" for name in ("add", "sub")),
            "__builtin_elementwise_max(__builtin_elementwise_min({a}, {b}), {c})",
            f"__builtin_popcountg({a})",
            *(f"__builtin_{name}g({a}, 77)" for name in ("clz", "ctz")),
            f"__builtin_rotateleft{bits}({{a}}, {{b}})",
            f"__builtin_bitreverse{bits}({{a}})",
            f"__builtin_bswap{max(bits, 16)}({{a}})",
            "(u64)(u32){a} * (u32){b} >> 32",
            "(i64)(i32){a} * (i32){b} >> 32",
            "((u32){a} & 0xffffff) * ((u32){b} & 0xffffff) + (u32){c}",
            "called((u32){a}, (u64){b}, f32_0)",
            "table[(u32){a} % 24]",
        ]

    def real_forms(self, kind):
        suffix = REALS[kind]
        least, most = (f"__builtin_{name}{suffix}" for name in ("fmin", "fmax"))
        return [
            *("{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} / tame({b})", "-{a} * {b}"),
            *(
                f"__builtin_{name}{suffix}({{a}})"
                for name in ("fabs", "floor", "ceil", "trunc", "rint")
            ),
            *(f"{least}({{a}}, {{b}})", f"{most}({least}({{a}}, {{b}}), {{c}})"),
            f"{least}({most}({{a}}, 0), 1)",
            f"__builtin_sqrt{suffix}(__builtin_fabs{suffix}({{a}}))",
            f"__builtin_copysign{suffix}({{a}}, tame({{b}}))",
            # The host would fuse halves in float, and so round twice.
            *([f"__builtin_fma{suffix}({{a}}, -{{b}}, {{c}})"] * 2 if kind != "f16" else []),
            *([f"__builtin_ldexp{suffix}({{a}}, i8_0 / 4)"] if kind != "f16" else []),
        ]

    def value(self, kind, depth):
        lot = self.random.random()
        if depth == 0 or lot < 0.1:
            return f"({self.leaf(kind)})"
        if lot < 0.3:
            return f"({self.conversion(kind, depth - 1)})"
        a, b, c = (self.value(kind, depth - 1) for _ in range(3))
        if lot < 0.4:
            return f"(({kind})({self.condition(depth - 1)} ? {a} : {b}))"
        form = self.pick(self.real_forms(kind) if kind in REALS else self.integer_forms(kind))
        return f"(({kind})({form.format(a=a, b=b, c=c)}))"

    def pair(self, kind, depth):
        if depth == 0:
            halves = f"{kind}{{{self.leaf(PAIRS[kind])}, {self.leaf(PAIRS[kind])}}}"
            return self.pick([self.variable(kind), f"{self.variable(kind)}.yx", halves])
        a, b = self.pair(kind, depth - 1), self.pair(kind, depth - 1)
        forms = [f"__builtin_elementwise_{name}({a}, {b})" for name in ("min", "max")]
        if kind != "i16x2":
            forms += [f"({a} + {b})", f"({a} - {b})", f"({a} * {b})"]
        if kind != "f16x2":
            forms += [f"({a} >> ({b} & 15))", f"__builtin_elementwise_add_sat({a}, {b})"]
        return self.pick(forms)

    def block(self, length, depth):
        return "{\n" + "".join(self.statement(depth) for _ in range(length)) + "}\n"

    def statement(self, depth):
        lot = self.random.random() if depth else 1
        if lot < 0.12:
            return (
                f"if {self.condition(1)} {self.block(2, depth - 1)} else {self.block(1, depth - 1)}"
            )
        if lot < 0.2:
            trips = f"u32 left = {self.value('u32', 1)} % 5; left; left--"
            leave = f"if {self.condition(0)} {self.pick(['break', 'continue'])};"
            return f"for ({trips}) {{ {self.statement(depth - 1)} {leave} {self.statement(0)} }}\n"
        if lot < 0.24:
            return f"table[{self.value('u32', 1)} % 24] = {self.value('u32', 2)};\n"
        if self.random.random() < 0.15:
            kind = self.pick(list(PAIRS))
            return f"{self.variable(kind)} = {self.pair(kind, 2)};\n"
        kind = self.pick(SCALARS)
        # Mixing in the old value keeps earlier mistakes visible at the end.
        return f"{self.variable(kind)} {'+' if kind in REALS else '^'}= {self.value(kind, 2)};\n"


def function_source(seed, statements):
    """Defines run_SEED: a kernel under HIP, and a loop over the same threads on the host."""
    generator = Generator(seed)
    start, end = [], []
    for copy in range(COPIES):
        for kind in [*INTEGERS, *REALS]:
            word = f"(in[{generator.random.randrange(INPUT_WORDS)}] >> {generator.pick([0, 0, 9, 40])})"
            value = f"(f32)(i16){word} / 256" if kind in REALS else word
            start.append(f"{kind} {kind}_{copy} = ({kind})({value});\n")
            end.append(f"word_of({kind}_{copy})" if kind in REALS else f"{kind}_{copy}")
        for kind, half in PAIRS.items():
            start.append(f"{kind} {kind}_{copy} = {{{half}_{copy}, ({half})i8_{copy}}};\n")
            end += [f"word_of({kind}_{copy}.x)", f"word_of({kind}_{copy}.y)"]
    stores = "".join(f"out[{index}] = {word};\n" for index, word in enumerate(end))
    call = f"thread_{seed}(in + i * {INPUT_WORDS}, in, out + i * {OUTPUT_WORDS});"
    return f"""
FUNCTION void thread_{seed}(const u64 *in, const u64 *shared, u64 *out) {{
u32 table[24];
for (u32 i = 0; i < 24; i++) table[i] = (u32)in[i % {INPUT_WORDS}] * i;
{"".join(start)}{generator.block(statements, 2)}{stores}}}
#ifdef __HIP__
extern "C" __attribute__((global)) void run_{seed}(const u64 *__restrict__ in, u64 *__restrict__ out) {{
    u32 i = __builtin_amdgcn_workitem_id_x();
    {call}
}}
#else
extern "C" void run_{seed}(const u64 *in, u64 *out, u32 threads) {{
    for (u32 i = 0; i < threads; i++) {call}
}}
#endif
"""
