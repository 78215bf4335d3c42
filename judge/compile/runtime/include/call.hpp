/* Calls `solve` with the problem's arguments, if its parameters can stand for them. */
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace wavejudge {

/* `const`, the width of an integer, and a view of the same bytes as vectors make no difference. */
template <typename Expected, typename Written> constexpr bool can_stand_for() {
    if constexpr (std::is_pointer_v<Expected> && std::is_pointer_v<Written>) {
        using Element = std::remove_pointer_t<Expected>;
        using View = std::remove_pointer_t<Written>;
        if constexpr (std::is_void_v<View>)
            return true;
        else if constexpr (std::is_class_v<View>)
            return sizeof(View) % sizeof(Element) == 0;
        else
            return sizeof(View) == sizeof(Element) &&
                   (sizeof(View) == 2 || std::is_integral_v<View> == std::is_integral_v<Element>);
    } else {
        return std::is_arithmetic_v<Expected> && std::is_arithmetic_v<Written> &&
               std::is_integral_v<Expected> == std::is_integral_v<Written>;
    }
}

template <typename Parameter> Parameter argument(void *buffer, double scalar) {
    if constexpr (std::is_pointer_v<Parameter>)
        return (Parameter)buffer;
    else
        return (Parameter)scalar;
}

template <typename... Written, typename Solve, std::size_t... index>
void call_with(Solve solve, void *const *buffers, const double *scalars,
               std::index_sequence<index...>) {
    solve(argument<Written>(buffers[index], scalars[index])...);
}

template <typename... Expected, typename Result, typename... Written, typename Solve>
std::enable_if_t<(can_stand_for<Expected, std::decay_t<Written>>() && ...)>
wavejudge_call(void (*)(Expected...), Result (*)(Written...), Solve solve, void *const *buffers,
               const double *scalars) {
    call_with<std::decay_t<Written>...>(solve, buffers, scalars,
                                        std::index_sequence_for<Written...>());
}

} // namespace wavejudge
