/** @file
 * The integer, floating-point, conversion and cache intrinsics.
 */
#ifndef EMULATOR_INCLUDE_DEVICE_INTRINSICS_H
#define EMULATOR_INCLUDE_DEVICE_INTRINSICS_H
#pragma clang system_header

#define __EMULATOR_FUNCTION(result, name, parameters, expression)                                  \
  static __EMULATOR_INLINE result name parameters {                                                \
    return expression;                                                                             \
  }

// clang-format off
__EMULATOR_FUNCTION(int, __popc, (unsigned x), __builtin_popcount(x))
__EMULATOR_FUNCTION(int, __popcll, (unsigned long long x), __builtin_popcountll(x))
__EMULATOR_FUNCTION(int, __clz, (int x), x ? __builtin_clz(x) : 32)
__EMULATOR_FUNCTION(int, __clzll, (long long x), x ? __builtin_clzll(x) : 64)
__EMULATOR_FUNCTION(int, __ffs, (int x), __builtin_ffs(x))
__EMULATOR_FUNCTION(int, __ffsll, (long long x), __builtin_ffsll(x))
__EMULATOR_FUNCTION(unsigned, __brev, (unsigned x), __builtin_bitreverse32(x))
__EMULATOR_FUNCTION(unsigned long long, __brevll, (unsigned long long x), __builtin_bitreverse64(x))
__EMULATOR_FUNCTION(int, __mul24, (int a, int b), __nvvm_mul24_i(a, b))
__EMULATOR_FUNCTION(unsigned, __umul24, (unsigned a, unsigned b), (a & 0xffffff) * (b & 0xffffff))
__EMULATOR_FUNCTION(int, __mulhi, (int a, int b), (long long)a * b >> 32)
__EMULATOR_FUNCTION(unsigned, __umulhi, (unsigned a, unsigned b), (unsigned long long)a * b >> 32)
__EMULATOR_FUNCTION(long long, __mul64hi, (long long a, long long b), (__int128)a * b >> 64)
__EMULATOR_FUNCTION(unsigned long long, __umul64hi, (unsigned long long a, unsigned long long b),
                    (unsigned __int128)a * b >> 64)
__EMULATOR_FUNCTION(int, __hadd, (int a, int b), ((long long)a + b) >> 1)
__EMULATOR_FUNCTION(int, __rhadd, (int a, int b), ((long long)a + b + 1) >> 1)
__EMULATOR_FUNCTION(unsigned, __uhadd, (unsigned a, unsigned b), (0ull + a + b) >> 1)
__EMULATOR_FUNCTION(unsigned, __urhadd, (unsigned a, unsigned b), (1ull + a + b) >> 1)
__EMULATOR_FUNCTION(unsigned, __sad, (int a, int b, unsigned c), c + max(a, b) - min(a, b))
__EMULATOR_FUNCTION(unsigned, __usad, (unsigned a, unsigned b, unsigned c), c + max(a, b) - min(a, b))
__EMULATOR_FUNCTION(unsigned, __byte_perm, (unsigned a, unsigned b, unsigned selector),
                    __nvvm_prmt(a, b, selector & 0x7777))
__EMULATOR_FUNCTION(unsigned, __funnelshift_lc, (unsigned low, unsigned high, unsigned shift),
                    ((unsigned long long)high << 32 | low) << min(shift, 32u) >> 32)
__EMULATOR_FUNCTION(unsigned, __funnelshift_rc, (unsigned low, unsigned high, unsigned shift),
                    ((unsigned long long)high << 32 | low) >> min(shift, 32u))
__EMULATOR_FUNCTION(unsigned, __funnelshift_l, (unsigned low, unsigned high, unsigned shift),
                    __funnelshift_lc(low, high, shift & 31))
__EMULATOR_FUNCTION(unsigned, __funnelshift_r, (unsigned low, unsigned high, unsigned shift),
                    __funnelshift_rc(low, high, shift & 31))

__EMULATOR_FUNCTION(int, __float_as_int, (float x), __builtin_bit_cast(int, x))
__EMULATOR_FUNCTION(unsigned, __float_as_uint, (float x), __builtin_bit_cast(unsigned, x))
__EMULATOR_FUNCTION(float, __int_as_float, (int x), __builtin_bit_cast(float, x))
__EMULATOR_FUNCTION(float, __uint_as_float, (unsigned x), __builtin_bit_cast(float, x))
__EMULATOR_FUNCTION(long long, __double_as_longlong, (double x), __builtin_bit_cast(long long, x))
__EMULATOR_FUNCTION(double, __longlong_as_double, (long long x), __builtin_bit_cast(double, x))
__EMULATOR_FUNCTION(int, __double2hiint, (double x), __double_as_longlong(x) >> 32)
__EMULATOR_FUNCTION(int, __double2loint, (double x), __double_as_longlong(x))
__EMULATOR_FUNCTION(double, __hiloint2double, (int high, int low),
                    __longlong_as_double((unsigned long long)high << 32 | (unsigned)low))
__EMULATOR_FUNCTION(double, __int2double_rn, (int x), x)
__EMULATOR_FUNCTION(double, __uint2double_rn, (unsigned x), x)

// These fast forms are as exact here as the ordinary ones.
__EMULATOR_FUNCTION(float, __expf, (float x), expf(x))
__EMULATOR_FUNCTION(float, __exp10f, (float x), exp10f(x))
__EMULATOR_FUNCTION(float, __logf, (float x), logf(x))
__EMULATOR_FUNCTION(float, __log2f, (float x), log2f(x))
__EMULATOR_FUNCTION(float, __log10f, (float x), log10f(x))
__EMULATOR_FUNCTION(float, __powf, (float x, float y), exp2f(y * log2f(x)))
__EMULATOR_FUNCTION(float, __frsqrt_rn, (float x), rsqrtf(x))
__EMULATOR_FUNCTION(float, __saturatef, (float x), fminf(fmaxf(x, 0), 1))
// clang-format on

#define __EMULATOR_ONE(name, opcode, result, result_holder, type, holder)                          \
  static __EMULATOR_INLINE result name(type a) {                                                   \
    result value;                                                                                  \
    asm(opcode " %0, %1;" : "=" result_holder(value) : holder(a));                                 \
    return value;                                                                                  \
  }
#define __EMULATOR_TWO(name, opcode, type, holder)                                                 \
  static __EMULATOR_INLINE type name(type a, type b) {                                             \
    asm(opcode " %0, %1, %2;" : "=" holder(a) : holder(a), holder(b));                             \
    return a;                                                                                      \
  }
#define __EMULATOR_THREE(name, opcode, type, holder)                                               \
  static __EMULATOR_INLINE type name(type a, type b, type c) {                                     \
    asm(opcode " %0, %1, %2, %3;" : "=" holder(a) : holder(a), holder(b), holder(c));              \
    return a;                                                                                      \
  }

// The executor gives these the edge cases that they have on a card.
__EMULATOR_ONE(__sinf, "sin.approx.f32", float, "f", float, "f")
__EMULATOR_ONE(__cosf, "cos.approx.f32", float, "f", float, "f")
__EMULATOR_TWO(__fdividef, "div.approx.f32", float, "f")
__EMULATOR_FUNCTION(float, __tanf, (float x), __fdividef(__sinf(x), __cosf(x)))
__EMULATOR_FUNCTION(void, __sincosf, (float x, float *s, float *c),
                    void((*s = __sinf(x), *c = __cosf(x))))

/** Arithmetic and conversions of one precision, in one rounding mode. */
#define __EMULATOR_ROUNDED(mode, ptx, letter, real, type, holder)                                  \
  __EMULATOR_TWO(__##letter##add_##mode, "add" ptx type, real, holder)                             \
  __EMULATOR_TWO(__##letter##sub_##mode, "sub" ptx type, real, holder)                             \
  __EMULATOR_TWO(__##letter##mul_##mode, "mul" ptx type, real, holder)                             \
  __EMULATOR_TWO(__##letter##div_##mode, "div" ptx type, real, holder)                             \
  __EMULATOR_ONE(__##letter##rcp_##mode, "rcp" ptx type, real, holder, real, holder)               \
  __EMULATOR_ONE(__##letter##sqrt_##mode, "sqrt" ptx type, real, holder, real, holder)             \
  __EMULATOR_ONE(__##real##2int_##mode, "cvt" ptx "i.s32" type, int, "r", real, holder)            \
  __EMULATOR_ONE(__##real##2uint_##mode, "cvt" ptx "i.u32" type, unsigned, "r", real, holder)      \
  __EMULATOR_ONE(__##real##2ll_##mode, "cvt" ptx "i.s64" type, long long, "l", real, holder)       \
  __EMULATOR_ONE(__##real##2ull_##mode, "cvt" ptx "i.u64" type, unsigned long long, "l", real,     \
                 holder)                                                                           \
  __EMULATOR_ONE(__ll2##real##_##mode, "cvt" ptx type ".s64", real, holder, long long, "l")        \
  __EMULATOR_ONE(__ull2##real##_##mode, "cvt" ptx type ".u64", real, holder, unsigned long long,   \
                 "l")

#define __EMULATOR_ROUNDING_MODE(mode, ptx)                                                        \
  __EMULATOR_ROUNDED(mode, ptx, f, float, ".f32", "f")                                             \
  __EMULATOR_ROUNDED(mode, ptx, d, double, ".f64", "d")                                            \
  __EMULATOR_THREE(__fmaf_##mode, "fma" ptx ".f32", float, "f")                                    \
  __EMULATOR_THREE(__fma_##mode, "fma" ptx ".f64", double, "d")                                    \
  __EMULATOR_ONE(__int2float_##mode, "cvt" ptx ".f32.s32", float, "f", int, "r")                   \
  __EMULATOR_ONE(__uint2float_##mode, "cvt" ptx ".f32.u32", float, "f", unsigned, "r")             \
  __EMULATOR_ONE(__double2float_##mode, "cvt" ptx ".f32.f64", float, "f", double, "d")
__EMULATOR_ROUNDING_MODE(rn, ".rn")
__EMULATOR_ROUNDING_MODE(rz, ".rz")
__EMULATOR_ROUNDING_MODE(ru, ".rp")
__EMULATOR_ROUNDING_MODE(rd, ".rm")

// Addresses within one memory space, as inline PTX takes them.
#define __EMULATOR_SPACE(name, ptx)                                                                \
  __EMULATOR_ONE(__cvta_generic_to_##name, "cvta.to." ptx ".u64", size_t, "l", const void *, "l")  \
  __EMULATOR_ONE(__cvta_##name##_to_generic, "cvta." ptx ".u64", void *, "l", size_t, "l")
__EMULATOR_SPACE(global, "global")
__EMULATOR_SPACE(shared, "shared")
__EMULATOR_SPACE(constant, "const")
__EMULATOR_SPACE(local, "local")
__EMULATOR_FUNCTION(unsigned, __isGlobal, (const void *address), __nvvm_isspacep_global(address))
__EMULATOR_FUNCTION(unsigned, __isShared, (const void *address), __nvvm_isspacep_shared(address))
__EMULATOR_FUNCTION(unsigned, __isLocal, (const void *address), __nvvm_isspacep_local(address))

/** The place of the set bit that lies @p count such bits from @p base, or all ones. */
static __EMULATOR_INLINE unsigned __fns(unsigned mask, unsigned base, int count) {
  if (!count) return mask >> base & 1 ? base : ~0u;
  for (const int step = count > 0 ? 1 : -1; base < 32; base += step)
    if (mask >> base & 1 && !(count -= step)) return base;
  return ~0u;
}

/** Exists for the types that the functions with cache hints take. */
template <class Type, class... Listed>
using __emulator_one_of = std::enable_if_t<(std::is_same_v<Type, Listed> || ...), Type>;
template <class Type>
using __emulator_cacheable =
    __emulator_one_of<Type, char, signed char, short, int, long, long long, unsigned char,
                      unsigned short, unsigned, unsigned long, unsigned long long, float, double,
                      char2, char4, short2, short4, int2, int4, longlong2, uchar2, uchar4, ushort2,
                      ushort4, uint2, uint4, ulonglong2, float2, float4, double2>;

// No cache is modelled, so a hint about one leaves a plain access.
#define __EMULATOR_LOAD(name)                                                                      \
  template <class Type>                                                                            \
  static __EMULATOR_INLINE __emulator_cacheable<Type> name(const Type *address) {                  \
    return *address;                                                                               \
  }
#define __EMULATOR_STORE(name)                                                                     \
  template <class Type>                                                                            \
  static __EMULATOR_INLINE void name(Type *address, __emulator_cacheable<Type> value) {            \
    *address = value;                                                                              \
  }
__EMULATOR_LOAD(__ldg)
__EMULATOR_LOAD(__ldca)
__EMULATOR_LOAD(__ldcg)
__EMULATOR_LOAD(__ldcs)
__EMULATOR_LOAD(__ldlu)
__EMULATOR_LOAD(__ldcv)
__EMULATOR_STORE(__stwb)
__EMULATOR_STORE(__stcg)
__EMULATOR_STORE(__stcs)
__EMULATOR_STORE(__stwt)

// The DPX functions, on whole words.
// clang-format off
#define __EMULATOR_DPX(which, sign, type, order) \
  static __EMULATOR_EVERYWHERE type __vib##which##_##sign(type a, type b, bool *is_first) { \
    return (*is_first = a order b) ? a : b; \
  } \
  static __EMULATOR_EVERYWHERE type __vi##which##3_##sign(type a, type b, type c) { \
    return a order b && a order c ? a : b order c ? b : c; \
  } \
  static __EMULATOR_EVERYWHERE type __viadd##which##_##sign(type a, type b, type c) { \
    return __vi##which##3_##sign((unsigned)a + b, c, c); \
  }
#define __EMULATOR_DPX_RELU(name, parameters, value) \
  static __EMULATOR_EVERYWHERE int name##_s32_relu parameters { return __vimax3_s32(value, 0, 0); }
#define __EMULATOR_DPX_FAMILY(which, order) \
  __EMULATOR_DPX(which, s32, int, order) __EMULATOR_DPX(which, u32, unsigned, order) \
  __EMULATOR_DPX_RELU(__vi##which, (int a, int b), __vi##which##3_s32(a, b, b)) \
  __EMULATOR_DPX_RELU(__vi##which##3, (int a, int b, int c), __vi##which##3_s32(a, b, c)) \
  __EMULATOR_DPX_RELU(__viadd##which, (int a, int b, int c), __viadd##which##_s32(a, b, c))
__EMULATOR_DPX_FAMILY(max, >=)
__EMULATOR_DPX_FAMILY(min, <=)
// clang-format on

#endif
