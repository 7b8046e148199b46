/** @file
 * Takes the liberties that Thrust's documentation allows, and that its CPU system never takes: an
 * answer that is right only in the CPU system's order then goes wrong in every run.
 *
 * Thrust looks an algorithm up by its policy's namespace. These match the device's policies better
 * than its own, to which they hand the work on.
 */
#ifndef EMULATOR_HOST_MODEL_THRUST_ORDER_HPP
#define EMULATOR_HOST_MODEL_THRUST_ORDER_HPP
#pragma GCC system_header

#include <thrust/iterator/reverse_iterator.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {

template <typename Policy, typename Result = void>
using OnDevice = std::enable_if_t<std::is_base_of_v<execution_policy<Policy>, Policy>, Result>;

template <typename Iterator> using ValueOf = typename thrust::iterator_traits<Iterator>::value_type;

template <typename Policy> execution_policy<Policy> &thrusts_own(Policy &policy) {
  return policy;
}

// Brackets what one thread of a GPU would do for one element.
struct ElementScope {
  ElementScope() { model_element_begin(); }
  ~ElementScope() { model_element_end(); }
};

template <typename Function> struct WatchedFunction {
  mutable Function function;
  template <typename Element> void operator()(Element &&element) const {
    ElementScope scope;
    function(static_cast<Element &&>(element));
  }
};

// Turns each half round, which leaves equal elements neither in their order nor in its reverse.
template <typename Iterator> void scramble(Iterator first, std::ptrdiff_t n) {
  for (std::ptrdiff_t half = 0; half < 2; half++)
    for (std::ptrdiff_t low = half * (n / 2), high = (half ? n : n / 2) - 1; low < high;) {
      ValueOf<Iterator> lower = first[low], higher = first[high];
      first[low++] = higher;
      first[high--] = lower;
    }
}

// transform, tabulate, scatter and many more are made of this one.
template <typename Policy, typename Iterator, typename Size, typename Function>
OnDevice<Policy, Iterator> for_each_n(Policy &policy, Iterator first, Size n, Function function) {
  if (n <= 0) return first;
  for_each_n(thrusts_own(policy), thrust::make_reverse_iterator(first + n), n,
             WatchedFunction<Function>{function});
  return first + n;
}

template <typename Policy, typename Iterator, typename Function>
OnDevice<Policy, Iterator> for_each(Policy &policy, Iterator first, Iterator last,
                                    Function function) {
  return for_each_n(policy, first, last - first, function);
}

// Its operator has to be commutative. Of the zip that inner_product gives it, only the first
// iterator has a proper end.
template <typename Policy, typename Iterator, typename Value, typename Operator>
OnDevice<Policy, Value> reduce(Policy &policy, Iterator first, Iterator last, Value start,
                               Operator combine) {
  return reduce(thrusts_own(policy), thrust::make_reverse_iterator(first + (last - first)),
                thrust::make_reverse_iterator(first), start, combine);
}

// Its operator has to be associative, so every other sum is made as total + (a + b).
template <typename Input, typename Output, typename Value, typename Operator>
Output scan_in_pairs(const Input &first, std::ptrdiff_t n, const Output &result, Value total,
                     const Operator &given, bool inclusive) {
  // The caller's own copies may lie on the host's part of the stack.
  Input input = first;
  Output output = result;
  Operator combine = given;
  Value before_pair = total, previous = total, sum = total;
  for (std::ptrdiff_t i = 0; i < n; i++, ++input, ++output) {
    Value before = sum;
    {
      ElementScope scope;
      Value next = thrust::raw_reference_cast(*input);
      if (i % 2 == 0) before_pair = sum;
      Value added = i % 2 == 0 ? next : Value(combine(previous, next));
      sum = combine(before_pair, added);
      previous = next;
    }
    *output = inclusive ? sum : before;
  }
  return output;
}

template <typename Policy, typename Input, typename Output, typename Operator>
OnDevice<Policy, Output> inclusive_scan(Policy &, Input first, Input last, Output result,
                                        Operator combine) {
  if (first == last) return result;
  ValueOf<Input> start = thrust::raw_reference_cast(*first);
  *result = start;
  return scan_in_pairs(first + 1, last - first - 1, result + 1, start, combine, true);
}

template <typename Policy, typename Input, typename Output, typename Value, typename Operator>
OnDevice<Policy, Output> exclusive_scan(Policy &, Input first, Input last, Output result,
                                        Value start, Operator combine) {
  return scan_in_pairs(first, last - first, result, start, combine, false);
}

template <typename Policy, typename Iterator, typename Order>
OnDevice<Policy> sort(Policy &policy, Iterator first, Iterator last, Order order) {
  scramble(first, last - first);
  stable_sort(policy, first, last, order);
}

template <typename Policy, typename Keys, typename Values, typename Order>
OnDevice<Policy> sort_by_key(Policy &policy, Keys first, Keys last, Values values, Order order) {
  scramble(first, last - first);
  scramble(values, last - first);
  stable_sort_by_key(policy, first, last, values, order);
}

// `test` is a predicate, or a stencil and a predicate.
template <typename Policy, typename Iterator, typename... Test>
OnDevice<Policy, Iterator> partition(Policy &policy, Iterator first, Iterator last, Test... test) {
  Iterator middle = stable_partition(policy, first, last, test...);
  scramble(first, middle - first);
  scramble(middle, last - middle);
  return middle;
}

template <typename Policy, typename Input, typename Kept, typename Rest, typename Predicate,
          typename = OnDevice<Policy>>
auto partition_copy(Policy &policy, Input first, Input last, Kept kept, Rest rest, Predicate test) {
  return stable_partition_copy(policy, thrust::make_reverse_iterator(last),
                               thrust::make_reverse_iterator(first), kept, rest, test);
}

template <typename Policy, typename Input, typename Stencil, typename Kept, typename Rest,
          typename Predicate, typename = OnDevice<Policy>>
auto partition_copy(Policy &policy, Input first, Input last, Stencil stencil, Kept kept, Rest rest,
                    Predicate test) {
  return stable_partition_copy(
      policy, thrust::make_reverse_iterator(last), thrust::make_reverse_iterator(first),
      thrust::make_reverse_iterator(stencil + (last - first)), kept, rest, test);
}

} // namespace system::omp::detail
THRUST_NAMESPACE_END

#endif
