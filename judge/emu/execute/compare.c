/* Comparisons. Each relation comes for each type, once into a mask and once into exec. */
#include "judge/emu/execute/lanes.h"

/* Lists of relations: the distance from the type's first opcode, the name and the condition. */
#define INTEGER_RELATIONS(EACH, ...)                                                               \
    EACH(1, lt, a < b, __VA_ARGS__)                                                                \
    EACH(2, eq, a == b, __VA_ARGS__)                                                               \
    EACH(3, le, a <= b, __VA_ARGS__)                                                               \
    EACH(4, gt, a > b, __VA_ARGS__)                                                                \
    EACH(5, ne, a != b, __VA_ARGS__)                                                               \
    EACH(6, ge, a >= b, __VA_ARGS__)

#define FLOAT_RELATIONS(EACH, ...)                                                                 \
    EACH(1, lt, a < b, __VA_ARGS__)                                                                \
    EACH(2, eq, a == b, __VA_ARGS__)                                                               \
    EACH(3, le, a <= b, __VA_ARGS__)                                                               \
    EACH(4, gt, a > b, __VA_ARGS__)                                                                \
    EACH(5, lg, (a < b) | (a > b), __VA_ARGS__)                                                    \
    EACH(6, ge, a >= b, __VA_ARGS__)                                                               \
    EACH(7, o, !isunordered(a, b), __VA_ARGS__)                                                    \
    EACH(8, u, isunordered(a, b), __VA_ARGS__)                                                     \
    EACH(9, nge, !(a >= b), __VA_ARGS__)                                                           \
    EACH(10, nlg, !((a < b) | (a > b)), __VA_ARGS__)                                               \
    EACH(11, ngt, !(a > b), __VA_ARGS__)                                                           \
    EACH(12, nle, !(a <= b), __VA_ARGS__)                                                          \
    EACH(13, neq, a != b, __VA_ARGS__)                                                             \
    EACH(14, nlt, !(a < b), __VA_ARGS__)

#define DEFINE(distance, relation, condition, type) TEST(relation##_##type, type, condition)

INTEGER_RELATIONS(DEFINE, i32)
INTEGER_RELATIONS(DEFINE, u32)
INTEGER_RELATIONS(DEFINE, i64)
INTEGER_RELATIONS(DEFINE, u64)
FLOAT_RELATIONS(DEFINE, f32)
FLOAT_RELATIONS(DEFINE, f64)

/* Bits 0 and 1 are the signalling and quiet NaNs. The rest run from minus to plus infinity. */
INLINE bool is_in_classes(u64 bits, unsigned width, unsigned mantissa, u32 classes) {
    u64 sign = UINT64_C(1) << (width - 1), size = bits & (sign - 1);
    u64 least_normal = UINT64_C(1) << mantissa, infinity = sign - least_normal;
    u32 rank = (u32)(size > 0) + (size >= least_normal) + (size == infinity);
    u32 class = size > infinity ? size >= infinity + least_normal / 2
                : bits & sign   ? 5 - rank
                                : 6 + rank;
    return classes >> class & 1;
}

TEST(class_f16, u32, is_in_classes(a, 16, 10, b))
TEST(class_f32, u32, is_in_classes(a, 32, 23, b))
TEST(class_f64, u64, is_in_classes(a, 64, 52, (u32)b))

#define BOTH_FORMS(number, name, left, right, function, cost)                                      \
    {VOPC(number), "v_cmp_" name, {NONE, left, right}, RUNS(function), cost, MASK_OUT},            \
        {VOPC((number) + 128), "v_cmpx_" name, {NONE, left, right},                                \
         RUNS(function),       cost,           MASK_OUT | SETS_EXEC},

#define VECTOR(distance, relation, condition, base, suffix, type, widened, cost)                   \
    BOTH_FORMS((base) + (distance), #relation suffix, type, type, relation##_##widened, cost)

#define SCALAR(distance, relation, condition, base, suffix, type)                                  \
    {SOPC((base) + (distance)),                                                                    \
     "s_cmp_" #relation suffix,                                                                    \
     {NONE, type, type},                                                                           \
     RUNS(relation##_f32)},

/* clang-format off */
const struct opcode compare_opcodes[] = {
    FLOAT_RELATIONS(VECTOR, 0, "_f16", F16, f32, COST_SIMPLE)
    FLOAT_RELATIONS(VECTOR, 16, "_f32", F32, f32, COST_SIMPLE)
    FLOAT_RELATIONS(VECTOR, 32, "_f64", F64, f64, COST_DOUBLE)
    INTEGER_RELATIONS(VECTOR, 48, "_i16", I16, i32, COST_SIMPLE)
    INTEGER_RELATIONS(VECTOR, 56, "_u16", U16, i32, COST_SIMPLE)
    INTEGER_RELATIONS(VECTOR, 64, "_i32", B32, i32, COST_SIMPLE)
    INTEGER_RELATIONS(VECTOR, 72, "_u32", B32, u32, COST_SIMPLE)
    INTEGER_RELATIONS(VECTOR, 80, "_i64", I64, i64, COST_WIDE)
    INTEGER_RELATIONS(VECTOR, 88, "_u64", B64, u64, COST_WIDE)
    BOTH_FORMS(125, "class_f16", RAW16, U16, class_f16, COST_SIMPLE)
    BOTH_FORMS(126, "class_f32", B32, B32, class_f32, COST_SIMPLE)
    BOTH_FORMS(127, "class_f64", F64, B32, class_f64, COST_DOUBLE)
    FLOAT_RELATIONS(SCALAR, 64, "_f32", F32)
    FLOAT_RELATIONS(SCALAR, 80, "_f16", F16)
    {0},
};
/* clang-format on */
