// What the random kernels are made of. Nothing here is undefined, or differs between targets.
#ifdef __HIP__
#define SHARED static __attribute__((device))
#else
#define SHARED static
#endif

using u8 = unsigned char;
using i8 = signed char;
using u16 = unsigned short;
using i16 = short;
using u32 = unsigned;
using i32 = int;
using u64 = unsigned long long;
using i64 = long long;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using f16x2 = f16 __attribute__((ext_vector_type(2)));
using i16x2 = i16 __attribute__((ext_vector_type(2)));
using u16x2 = u16 __attribute__((ext_vector_type(2)));

template <typename T> SHARED T quotient(T a, T b) {
    return b == 0 || b == T(-1) ? a : a / b;
}

template <typename T> SHARED T remainder_of(T a, T b) {
    return b == 0 || b == T(-1) ? a : a % b;
}

template <typename T> SHARED T lesser(T a, T b) {
    return a < b ? a : b;
}

template <typename T> SHARED T greater(T a, T b) {
    return a > b ? a : b;
}

// A value that every integer type can hold.
template <typename T> SHARED T tamed(T a) {
    return a >= 0 && a < 127 ? a : T(3);
}

// Targets differ in which NaN they make.
SHARED u64 fingerprint(f64 a) {
    return a != a ? 1 : __builtin_bit_cast(u64, a);
}
