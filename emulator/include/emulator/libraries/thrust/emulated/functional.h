/** @file
 * Thrust's function objects, its placeholders and its simplest random numbers.
 */
#ifndef EMULATOR_THRUST_FUNCTIONAL_H
#define EMULATOR_THRUST_FUNCTIONAL_H

#include <cuda/functional>
#include <thrust/emulated/tuple.h>

namespace thrust {

template <class T> THRUST_BOTH T min(const T &a, const T &b) {
  return b < a ? b : a;
}

template <class T> THRUST_BOTH T max(const T &a, const T &b) {
  return a < b ? b : a;
}

using ::cuda::maximum, ::cuda::minimum;
using ::cuda::std::bit_and, ::cuda::std::bit_or, ::cuda::std::bit_xor;
using ::cuda::std::divides, ::cuda::std::minus, ::cuda::std::modulus, ::cuda::std::multiplies;
using ::cuda::std::equal_to, ::cuda::std::greater, ::cuda::std::greater_equal;
using ::cuda::std::less, ::cuda::std::less_equal, ::cuda::std::not_equal_to;
using ::cuda::std::logical_and, ::cuda::std::logical_not, ::cuda::std::logical_or;
using ::cuda::std::negate, ::cuda::std::not_fn, ::cuda::std::plus;

__EMULATOR_UNARY(identity, T, a)
__EMULATOR_UNARY(square, T, (a * a))

/* CUDA 13 has dropped these two, from which older programs derive their own. */

template <class A, class Result> struct unary_function {
  using argument_type = A;
  using result_type = Result;
};

template <class A, class B, class Result> struct binary_function {
  using first_argument_type = A;
  using second_argument_type = B;
  using result_type = Result;
};

template <class Function> struct zip_function {
  mutable Function function;
  template <class... Ts> THRUST_BOTH auto operator()(tuple<Ts...> whole) const {
    return ::cuda::std::apply(function, whole);
  }
};

template <class Function> THRUST_BOTH zip_function<Function> make_zip_function(Function function) {
  return {function};
}

namespace placeholders {

/** A function object that operators combine with others, as in `2 * _1 + _2`. */
template <class Function> struct Expression : Function {};

template <size_t index> struct Argument {
  template <class... Ts> THRUST_BOTH auto &operator()(Ts &&...values) const {
    return tuple<Ts &...>{values...}.template get<index>();
  }
};

template <class T> constexpr bool is_expression = false;
template <class Function> constexpr bool is_expression<Expression<Function>> = true;

template <class T, class... Ts> THRUST_BOTH decltype(auto) evaluate(const T &term, Ts &...values) {
  if constexpr (is_expression<T>)
    return term(values...);
  else
    return term;
}

template <class Function> THRUST_BOTH Expression<Function> expression(Function function) {
  return {function};
}

#define THRUST_OPERATOR(sign)                                                                      \
  template <class A, class B, class = std::enable_if_t<is_expression<A> || is_expression<B>>>      \
  THRUST_BOTH auto operator sign(A a, B b) {                                                       \
    return expression(                                                                             \
        [=](auto &&...values) { return evaluate(a, values...) sign evaluate(b, values...); });     \
  }

// clang-format off
THRUST_OPERATOR(+) THRUST_OPERATOR(-) THRUST_OPERATOR(*) THRUST_OPERATOR(/) THRUST_OPERATOR(%)
THRUST_OPERATOR(<) THRUST_OPERATOR(<=) THRUST_OPERATOR(>) THRUST_OPERATOR(>=) THRUST_OPERATOR(==)
THRUST_OPERATOR(!=) THRUST_OPERATOR(&&) THRUST_OPERATOR(||) THRUST_OPERATOR(&) THRUST_OPERATOR(|)
THRUST_OPERATOR(^) THRUST_OPERATOR(<<) THRUST_OPERATOR(>>) THRUST_OPERATOR(+=) THRUST_OPERATOR(-=)
THRUST_OPERATOR(*=) THRUST_OPERATOR(/=)
    // clang-format on

    template <class Function>
    THRUST_BOTH auto operator-(Expression<Function> term) {
  return expression([=](auto &&...values) { return -term(values...); });
}

template <class Function> THRUST_BOTH auto operator!(Expression<Function> term) {
  return expression([=](auto &&...values) { return !term(values...); });
}

constexpr Expression<Argument<0>> _1{};
constexpr Expression<Argument<1>> _2{};

} // namespace placeholders

inline namespace random {

/** Park and Miller's generator, which multiplies its state modulo 2^31 - 1. */
template <unsigned multiplier> struct MinimalStandard {
  using result_type = unsigned;
  static constexpr unsigned min = 1, max = 2147483646, default_seed = 1;
  unsigned state;
  THRUST_BOTH explicit MinimalStandard(unsigned value = default_seed) { seed(value); }
  THRUST_BOTH void seed(unsigned value = default_seed) {
    state = value % (max + 1) ? value % (max + 1) : 1;
  }
  THRUST_BOTH unsigned operator()() { return state = 1ULL * state * multiplier % (max + 1); }
  THRUST_BOTH void discard(unsigned long long count) {
    for (unsigned long long power = multiplier; count; count /= 2) {
      if (count % 2) state = state * power % (max + 1);
      power = power * power % (max + 1);
    }
  }
};

using minstd_rand0 = MinimalStandard<16807>;
using minstd_rand = MinimalStandard<48271>;
using default_random_engine = minstd_rand;

template <class Real = double> struct uniform_real_distribution {
  using result_type = Real;
  Real low, high;
  THRUST_BOTH explicit uniform_real_distribution(Real a = 0, Real b = 1) : low(a), high(b) {}
  template <class Engine> THRUST_BOTH Real operator()(Engine &engine) const {
    const Real share = Real(engine() - Engine::min) / (1 + Real(Engine::max - Engine::min));
    return share * (high - low) + low;
  }
};

template <class Integer = int> struct uniform_int_distribution {
  using result_type = Integer;
  uniform_real_distribution<double> real;
  THRUST_BOTH explicit uniform_int_distribution(Integer a = 0, Integer b = __INT_MAX__)
      : real(a, b + 1.0) {}
  template <class Engine> THRUST_BOTH Integer operator()(Engine &engine) const {
    return Integer(real(engine));
  }
};

} // namespace random
} // namespace thrust

#endif
