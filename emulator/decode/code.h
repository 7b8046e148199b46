/** @file
 * Decoded code: what the decoder makes of PTX, and what a warp executes. Running it changes
 * nothing here.
 */
#ifndef EMULATOR_DECODE_CODE_H
#define EMULATOR_DECODE_CODE_H

#include "emulator/decode/module.h"
#include "emulator/ptx/ptx.h"

enum { WARP_SIZE = 32, MAX_SOURCES = 5, MAX_RESULTS = 4, INSTRUCTION_INDEX_BITS = 22 };

/** A set of a warp's lanes, a bit each. */
typedef uint32_t Lanes;
#define ALL_LANES UINT32_MAX

/** Each lane's bit. Loops that look it up can be vectorised on any machine. */
static const Lanes LANE_BITS[WARP_SIZE] = {
#define FOUR_BITS(first) 1u << (first), 2u << (first), 4u << (first), 8u << (first)
    FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
    FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

/** Runs a statement with `lane` set to each member of a set of lanes, lowest first. */
#define FOR_LANES(lanes)                                                                           \
  for (Lanes rest_ = (lanes), lane; rest_ && (lane = (Lanes)__builtin_ctz(rest_), 1);              \
       rest_ &= rest_ - 1)

/** The same, in the order of the lanes' numbers exclusive-or @p flip. */
#define FOR_TURNS(lanes, flip)                                                                     \
  for (Lanes turn_ = 0, lane; lane = turn_ ^ (flip), turn_ < WARP_SIZE; turn_++)                   \
    if ((lanes) >> lane & 1)

/** One register, for all lanes. Of an 8- or 16-bit value, the upper bits may hold anything. */
typedef union {
  uint32_t u32[WARP_SIZE];
  int32_t s32[WARP_SIZE];
  float f32[WARP_SIZE];
  uint64_t u64[WARP_SIZE];
  int64_t s64[WARP_SIZE];
  double f64[WARP_SIZE];
  Lanes predicate;
} Row;

/** Names a row: a register of the function if positive, constant number ~slot if negative.
 * Slot 0 takes unwanted results. */
typedef int32_t Slot;

/** How a row is filled: the bytes of a lane, with 1 for a predicate. */
enum { ROW_PREDICATE = 1, ROW_NARROW = 4, ROW_WIDE = 8 };

typedef struct Instruction Instruction;

/** Computes a row from up to three others. It may compute lanes beyond @p lanes too. */
typedef void RowFunction(Row *result, const Row *a, const Row *b, const Row *c,
                         const Instruction *instruction, Lanes lanes);

typedef enum {
  DO_COMPUTE,
  DO_SPECIAL,   /**< reads the special register `variant` */
  DO_PARAMETER, /**< reads the kernel's arguments at `offset` */
  DO_LOAD,      /**< memory instructions take their address from source 0, plus `offset` */
  DO_STORE,
  DO_ATOMIC,
  DO_TEXTURE,
  DO_FENCE,
  DO_MATRIX,
  DO_COPY,
  DO_MARK,     /**< does nothing; tells the debugger of metadata node `target`, and of source 0 */
  DO_SERVICE,  /**< printf and its kin, by `variant` */
  DO_BRANCH,   /**< forwards */
  DO_REPEAT,   /**< the one jump that closes a loop */
  DO_EXCHANGE, /**< source 0 is the mask, 1 the value, and 2 and 3 choose a shuffle's lane */
  DO_BARRIER,
  DO_CALL,
  DO_RETURN,
  DO_EXIT,
  DO_TRAP,
  DO_UNSUPPORTED,
} InstructionKind;

/** How never-written values pass through a DO_COMPUTE. */
typedef enum { FLOW_MIX, FLOW_COPY, FLOW_SELECT, FLOW_AND, FLOW_OR } ComputeVariant;

/** What an instruction computes, if its result is to be checked: see watched.h. */
typedef enum {
  WATCH_NOTHING,
  WATCH_SUM,
  WATCH_PRODUCT,
  WATCH_SHIFT, /**< a product with a power of two */
  WATCH_SUM_AFTER_PRODUCT,
  WATCH_SUM_AFTER_WRAPPING_PRODUCT,
  WATCH_DIVISION, /**< of integers: a divisor of zero makes the result undefined */
} WatchedOperation;

typedef enum {
  SPECIAL_THREAD = 0, /**< these four are followed by their y and z */
  SPECIAL_BLOCK = 3,
  SPECIAL_BLOCK_SIZE = 6,
  SPECIAL_GRID_SIZE = 9,
  SPECIAL_LANE = 12,
  SPECIAL_WARP,
  SPECIAL_LANES_BELOW,
  SPECIAL_ACTIVE_LANES,
  SPECIAL_PROCESSOR,
  SPECIAL_DYNAMIC_BYTES,
  SPECIAL_IS_COOPERATIVE,
  SPECIAL_CLOCK,
  SPECIAL_FRAME, /**< the local address of the function's frame */
} SpecialVariant;

/** What an atomic or a warp reduction does with two values. */
typedef enum {
  COMBINE_ADD,
  COMBINE_MIN,
  COMBINE_MAX,
  COMBINE_AND,
  COMBINE_OR,
  COMBINE_XOR,
  COMBINE_INCREMENT,
  COMBINE_DECREMENT,
  COMBINE_EXCHANGE,
  COMBINE_COMPARE_AND_SWAP,
} Combination;

typedef enum {
  EXCHANGE_INDEX,
  EXCHANGE_UP,
  EXCHANGE_DOWN,
  EXCHANGE_BUTTERFLY,
  EXCHANGE_BALLOT,
  EXCHANGE_ANY,
  EXCHANGE_ALL,
  EXCHANGE_MATCH_ANY,
  EXCHANGE_MATCH_ALL,
  EXCHANGE_REDUCE, /**< `combination` says how */
  EXCHANGE_SYNC,
} ExchangeVariant;

/** All but the last need a whole warp, and read the values of other lanes. */
typedef enum {
  /** Adds to source 4 the product of A, in sources 0 and 1, and B, in 2 and 3. `count` of each two
   * are used. Lane l has row l / 4, and column 2 (l % 4) + `offset` or both columns of a pair. */
  MATRIX_PRODUCT,
  MATRIX_TRANSPOSITION, /**< of 8 by 8 elements of 16 bits */
  MATRIX_ADDRESSES,     /**< of each lane's word in matrix `target` of an ldmatrix or stmatrix */
  /** Judges a tile. The sources are its address, its leading dimension, the least that this may be,
   * and the bytes of an element. */
  MATRIX_CHECK,
  MATRIX_UNSET, /**< gives what a fragment holds before it is filled */
} MatrixVariant;

/** See execute/copies.h. A key is the address of the barrier that a copy belongs to, or 0. */
typedef enum {
  COPY_ISSUE, /**< follows the copy's store; the sources are its key and the bytes that it read */
  COPY_COMMIT,
  COPY_WAIT, /**< for all groups but the latest, whose number is source 0 */
  COPY_WAIT_ALL,
  COPY_LAND, /**< all copies of the block whose key is source 0 */
} CopyVariant;

typedef enum {
  SERVICE_PRINTF,
  SERVICE_ASSERT,
  SERVICE_MALLOC,
  SERVICE_FREE,
  SERVICE_LAUNCH,
  SERVICE_OVERRUN /**< see grader/toolchain/emulator/overruns.awk */
} ServiceVariant;

/** See grader/toolchain/emulator/debug_marks.awk. */
typedef enum { MARK_LINE, MARK_DECLARE, MARK_VALUE, MARK_ADDRESS } MarkVariant;

typedef enum { BARRIER_OF_BLOCK, BARRIER_OF_GRID } BarrierVariant;

typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

/** Generic addresses of the spaces that have 32-bit addresses of their own. The number in the top
 * byte is the window; global and constant memory lie in window 0. */
typedef enum {
  WINDOW_GLOBAL,
  WINDOW_SHARED,
  WINDOW_LOCAL,
  WINDOW_PARAMETER,
  WINDOW_FUNCTION
} Window;

/** Each shared array and each frame lies in the middle of a zone of its own, so an index that
 * misses it hits nothing else. Zone 0 stays empty; shared zone 1 is the dynamic memory. */
enum { ZONE_BITS = 22, ZONES = 1 << (32 - ZONE_BITS), DYNAMIC_ZONE = 1 };

/** The generic address at which a window starts. It leaves room below for wrapped indices. */
static inline uint64_t window_start(Window window) {
  return (uint64_t)window << 56 | 1ull << 48;
}

/** The address, within its window, of what a zone holds. */
static inline uint32_t zone_address(uint32_t zone) {
  return zone << ZONE_BITS | 1u << (ZONE_BITS - 1);
}

/** An argument or a result: a scalar in a register, or a struct in the frame's local memory. */
typedef struct {
  Slot slot;
  uint32_t layout, offset, bytes;
} CallValue;

/** What a call passes, or what a function takes. */
typedef struct {
  CallValue result, *arguments;
  uint32_t argument_count;
} Signature;

/** What 32 lanes do in one step. */
struct Instruction {
  uint8_t kind;    /**< an InstructionKind */
  uint8_t variant; /**< of the kind's own enum; a texture's dimensions */
  uint8_t layout;  /**< of the results, or of a store's values */
  bool guard_negated;
  Slot guard; /**< 0 if every lane takes part */
  Slot sources[MAX_SOURCES], results[MAX_RESULTS];
  uint32_t target; /**< the index of an instruction, or of a called function's symbol */
  RowFunction *operation;
  int64_t offset;

  PtxType type, source_type;
  uint8_t count;       /**< of the elements that a load or store moves */
  uint8_t window;      /**< of the address; WINDOW_GLOBAL for a generic one too */
  uint8_t combination; /**< a Combination */
  uint8_t rounding;    /**< a Rounding */
  uint8_t watched;     /**< a WatchedOperation */
  bool rounds_to_integer, saturates;
  bool is_volatile, is_block_scoped, is_float;
  bool names_constant; /**< its state space is .const */
  bool is_counted;     /**< false for what the decoder added, and for the passing of arguments */
  bool is_function;    /**< it stands for a call of a function that the emulator supplies */
  const char *opcode;  /**< of its statement, or the name of that function; empty if it has none */
  uint32_t array_start, array_bytes; /**< the part of the frame that it is meant for, if known */
  uint32_t function, line, column;   /**< indices of Code::functions and ::lines */
  union {
    RowFunction *inner;    /**< to run under another rounding mode */
    void (*maths)(void);   /**< of the host's library */
    const Signature *call; /**< of a DO_CALL */
    const char *name;      /**< of what is unsupported */
  };
};

/** A decoded function. */
typedef struct {
  const PtxSymbol *symbol;
  uint32_t first, end; /**< its instructions */
  uint32_t row_count, local_bytes;
  Signature signature;
} Function;

/** A line of the source. */
typedef struct {
  const char *file;
  uint32_t line;
} SourceLine;

struct DeviceKernel {
  DeviceModule *module;
  const PtxSymbol *symbol;
  KernelInfo info;
  RegisterUse registers; /**< all zeros until they are asked for */
  uint32_t function;     /**< its index in Code::functions */
  uint32_t *parameter_offsets, argument_bytes;
};

/** All of a module, once it is decoded. */
struct Code {
  const PtxModule *ptx;
  const PtxSymbol *const *shared; /**< by zone */
  const Function *functions;
  const Instruction *instructions;
  const Row *constants;
  const SourceLine *lines;
  uint32_t zone_count, function_count, instruction_count, line_count;
  uint16_t *known_traits; /**< by instruction: flow.c's cache of what it has worked out */
};

/** One lane of a row, as an unsigned number. */
static inline uint64_t row_get(const Row *row, int layout, Lanes lane) {
  if (layout == ROW_PREDICATE) return row->predicate >> lane & 1;
  return layout == ROW_WIDE ? row->u64[lane] : row->u32[lane];
}

/** Sets one lane of a row. */
static inline void row_set(Row *row, int layout, Lanes lane, uint64_t value) {
  if (layout == ROW_WIDE)
    row->u64[lane] = value;
  else if (layout == ROW_NARROW)
    row->u32[lane] = (uint32_t)value;
  else
    row->predicate = (row->predicate & ~(1u << lane)) | (Lanes)(value != 0) << lane;
}

/** The layout of the rows that hold a type. */
static inline int layout_of(PtxType type) {
  return type.letter == 'p' ? ROW_PREDICATE : type.bytes == 8 ? ROW_WIDE : ROW_NARROW;
}

/** Extends the low bytes of @p bits to 64 bits, as their type demands. */
static inline uint64_t extend(uint64_t bits, PtxType type) {
  int spare = 64 - 8 * type.bytes;
  return type.letter == 's' ? (uint64_t)((int64_t)(bits << spare) >> spare)
                            : bits << spare >> spare;
}

/** Loops over all lanes are compiled for wider vectors too, where the loader can choose. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 &&          \
    !defined(__SANITIZE_ADDRESS__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

/** For a function whose callers' constants or vector instructions it needs to be quick. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/** Runs a statement for all 32 values of `lane`, which must not depend on each other. */
#ifdef __clang__
#define FOR_ALL_LANES for (int lane = 0; lane < WARP_SIZE; lane++)
#else
#define FOR_ALL_LANES _Pragma("GCC ivdep") for (int lane = 0; lane < WARP_SIZE; lane++)
#endif

#endif
