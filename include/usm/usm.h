/* usm-ssa's C interface: build or read a module, then write it out or compile it into memory.
 * docs/library.md is the guide, and docs/language.md says what each instruction means.
 *
 * Errors. A call that fails returns USM_FAILED, NULL or 0, and usm_error then gives the message. You may pass
 * what a failed call returned to any other call, which then fails too. If a call that builds a module fails,
 * the module remembers that first error, and every later attempt to compile or emit it fails with the same
 * message. It is therefore enough to check the result of usm_compile or usm_emit.
 *
 * Threads. Only one thread at a time may use a context and the objects made from it. Different contexts share
 * nothing. Compiled code may run on any thread.
 *
 * Memory. The library copies the strings and arrays that you pass to it. You may free contexts, modules and
 * code in any order. Freeing NULL does nothing.
 */
#ifndef USM_USM_H
#define USM_USM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct usm_context usm_context;
typedef struct usm_module usm_module;
typedef struct usm_function usm_function; /* freed with its module */
typedef struct usm_data usm_data;         /* freed with its module */
typedef struct usm_code usm_code;

typedef enum usm_status { USM_OK = 0, USM_FAILED = 1 } usm_status;

/* Returns the version of the library, such as "0.1.0". */
const char* usm_version(void);

/* ---- Contexts ---- */

usm_context* usm_context_new(void);
void usm_context_free(usm_context* context);

/* Returns the message of the latest failure, or "" if there has been none. The string is valid until the next
 * failure. */
const char* usm_error(const usm_context* context);

/* Sets an option for all that is emitted or compiled afterwards. The first value listed is the default.
 *   "target"    "" for the target that the input names, or else this machine; "x86_64", "aarch64", "riscv64"
 *   "cpu"       "" for the target's baseline in files and this machine in memory; or a name and changes to
 *               it, as in "x86-64-v3,+aes". Set "target" first
 *   "optimize"  "0", or "2" to run the optimiser
 *   "debug"     "0", or "1" to add debug information and to register code in memory with gdb
 *   "perf-map"  "0", or "1" to list code in memory in /tmp/perf-PID.map, for perf
 *   "verify"    "0", or "1" to check each function after every pass
 *   "threads"   "1", or the largest number of threads that may compile one large text
 *   "passes"    "", or a list of passes to run first, as in "a,b(option=value)"
 *   "plugin"    the path of a plugin to load, in addition to any that were set before */
usm_status usm_set_option(usm_context* context, const char* name, const char* value);

/* These make a function or variable of the host available, by name, to code that is compiled afterwards. If a
 * module uses a name that it does not define, usm_compile looks first among these names, then in the code
 * that the context has compiled, newest first, and then in the process. */
typedef void (*usm_function_pointer)(void);
usm_status usm_define_function(usm_context* context, const char* name, usm_function_pointer function);
usm_status usm_define_data(usm_context* context, const char* name, void* address);

/* ---- Modules ---- */

/* Makes an empty module, to which you add functions and data. The name appears in error messages. */
usm_module* usm_module_new(usm_context* context, const char* name);
/* Makes a module from source text. `language` is "usm", "qbe", "llvm" or "asm". If it is NULL, the suffix of
 * `name` decides. LLVM's bitcode is known by its first bytes. The text is not parsed until the module is
 * checked, emitted or compiled, so its errors are reported then. You cannot add functions or data to such a
 * module. */
usm_module* usm_module_from_text(usm_context* context, const char* name, const char* language,
                                 const char* text, size_t size);
void usm_module_free(usm_module* module);

/* Checks the module for the errors that do not depend on the target. It generates no code. */
usm_status usm_check(usm_module* module);

typedef enum usm_format {
  USM_TEXT = 0,     /* USM text of the module as it was built or read */
  USM_SSA = 1,      /* USM text in SSA form */
  USM_ASSEMBLY = 2, /* text for the GNU assembler */
  USM_OBJECT = 3    /* an ELF object file */
} usm_format;

/* Returns the module in that format, followed by a zero byte. Unless `size` is NULL, it receives the length
 * without that byte. The result is valid until the module is emitted again or freed. */
const char* usm_emit(usm_module* module, usm_format format, size_t* size);
/* Writes the module to a file in that format. If the call fails, the file is left unchanged. */
usm_status usm_emit_file(usm_module* module, usm_format format, const char* path);

/* ---- Code in memory ---- */

/* Compiles the module, links it into this process and runs its constructors. You may then free the module
 * and keep the code. */
usm_code* usm_compile(usm_module* module);
/* These return the address of a function or data that the code exports. Cast a function to its real type
 * before you call it. The address does not keep the code alive: it dangles after usm_code_free. */
usm_function_pointer usm_lookup_function(usm_code* code, const char* name);
void* usm_lookup_data(usm_code* code, const char* name);
/* Hides the code's names from modules that are compiled afterwards. Once all other code that was linked
 * against it has been freed too, its destructors run and its memory is released. No thread may be executing
 * it at that moment. */
void usm_code_free(usm_code* code);

/* ---- Building: types ---- */

/* The type of an integer is its number of bits, which may be any from 1 to 256. USM_INT(bits) is the type
 * of an integer of any width up to 16383, where the bare number could be one of the constants below. */
typedef uint64_t usm_type;
#define USM_INT(bits) ((usm_type)0x8000 + (bits))
enum {
  USM_I1 = 1,
  USM_I8 = 8,
  USM_I16 = 16,
  USM_I32 = 32,
  USM_I64 = 64,
  USM_I128 = 128,
  USM_F32 = 0x120,
  USM_F64 = 0x140,
  USM_VOID = 0x200, /* the result type of an instruction that has no result */
  /* The same as USM_I64, except as a member of a struct or as one of several results. riscv64 passes a struct
   * of a float and a pointer in different registers from a struct of a float and an integer. */
  USM_POINTER = 0x240,

  /* In a signature, you may add one of these to a type, as in USM_I8 + USM_SIGNEXT. */
  USM_SIGNEXT = 0x10000, /* sign-extend: for C's signed char and short, and any 32 bits on riscv64 */
  USM_ZEROEXT = 0x20000, /* zero-extend: for C's bool, unsigned char and unsigned short */
  USM_ENV = 0x30000,     /* first parameter only: a closure's pointer, in a register of its own */
  USM_SRET = 0x40000     /* first parameter only: the address for a result that is returned in memory */
};

/* The type of a vector, as in USM_VECTOR(USM_F32, 4). It has from 1 to 4095 lanes of USM_I1, USM_I8, USM_I16,
 * USM_I32, USM_I64, USM_F32 or USM_F64. A register can hold it. */
#define USM_VECTOR(lane, count) ((usm_type)(lane) + 0x80000 + ((usm_type)(count) << 20))

/* These make an aggregate type that is laid out as in C. Use it in this module's signatures, to pass or
 * return the aggregate by value. The value of such an argument or result is the aggregate's address. */
usm_type usm_struct_type(usm_module* module, const usm_type* fields, size_t count);
usm_type usm_array_type(usm_module* module, usm_type element, size_t count);

/* Functions follow the target's C calling convention. */
typedef struct usm_signature {
  const usm_type* results;
  size_t result_count;
  const usm_type* parameters;
  size_t parameter_count;
  int is_variadic;
} usm_signature;

/* ---- Building: functions and data ---- */

enum {
  USM_LOCAL = 1,    /* the function or data is not exported */
  USM_NOINLINE = 2, /* the function is never inlined */
  USM_CONSTANT = 4, /* the data is read-only */
  USM_THREAD = 8    /* each thread has its own copy of the data; "tlsaddr" gives its address */
};

/* Adds a function to the module. Its first block is already placed. `flags` is 0 or a sum of the above. */
usm_function* usm_function_new(usm_module* module, const char* name, const usm_signature* signature,
                               unsigned flags);

/* Adds empty data to the module. The alignment must be a power of two. */
usm_data* usm_data_new(usm_module* module, const char* name, size_t alignment, unsigned flags);
/* Appends `size` bytes to the data. If `bytes` is NULL, they are zeros. */
usm_status usm_data_append(usm_data* data, const void* bytes, size_t size);
/* Appends eight bytes that hold the address of the global `name`, plus the offset. */
usm_status usm_data_append_address(usm_data* data, const char* name, int64_t offset);

/* ---- Building: instructions ---- */

/* Stands for a register, a constant or a block. It is valid only in its own function, and is never 0. */
typedef uint64_t usm_value;

/* Makes a register, which you may assign any number of times. Parameters and the results of instructions are
 * registers too. `name` may be NULL. */
usm_value usm_register(usm_function* function, usm_type type, const char* name);
/* Returns the register of a parameter, counting from 0. */
usm_value usm_parameter(usm_function* function, size_t index);
/* These make a constant. An integer wraps to the width of its type, or is sign-extended to it. A vector
 * gets the value in every lane. */
usm_value usm_int(usm_function* function, usm_type type, int64_t value);
usm_value usm_float(usm_function* function, usm_type type, double value);
/* Makes an integer constant of any width from its words, lowest first. It wraps to the width of its type, or
 * is zero-extended to it. */
usm_value usm_int_words(usm_function* function, usm_type type, const uint64_t* words, size_t count);
/* Makes a constant vector from a C array with an element for each lane. An element of a mask is a byte, 0
 * or 1. */
usm_value usm_vector(usm_function* function, usm_type type, const void* lanes);
/* Returns the address of a function or data, which may be defined later or outside the module. */
usm_value usm_global(usm_function* function, const char* name);

/* Makes a block. Jumps may name it before it is placed. `name` may be NULL. */
usm_value usm_block(usm_function* function, const char* name);
/* Starts the block here: the instructions that you add next go into it, and the previous block falls through
 * to it. Place each block exactly once. */
usm_status usm_place(usm_function* function, usm_value block);

/* Adds a portable instruction, and returns the register of its result. `opcode` is written as in USM text,
 * such as "add", "load volatile", "jnz" or "ret". An atomic instruction takes its orderings in the same way,
 * as in "atomic.add relaxed" or "cas acq_rel acquire". A conditional jump must be given both of its blocks.
 * If `result` is USM_VOID, the return value is nonzero on success and has no other use. */
usm_value usm_op(usm_function* function, const char* opcode, usm_type result, const usm_value* operands,
                 size_t count);
/* The same for an instruction with any number of results, such as "addo" or "split". `types` has the type of
 * each result, and `results` receives a register for each. */
usm_status usm_op_results(usm_function* function, const char* opcode, const usm_type* types,
                          size_t result_count, const usm_value* operands, size_t count, usm_value* results);
/* Adds a "shuffle" of two vectors of one type. The result has `count` lanes. `lanes` has the index of each,
 * where those of `second` follow those of `first`, or -1 for a lane that does not matter. */
usm_value usm_shuffle(usm_function* function, usm_value first, usm_value second, const int* lanes,
                      size_t count);
/* Copies `value` into the register `target`. */
usm_status usm_assign(usm_function* function, usm_value target, usm_value value);
/* Adds a call. `callee` may be any address. Unless `results` is NULL, it receives one register for each
 * result in the signature. */
usm_status usm_call(usm_function* function, usm_value callee, const usm_signature* signature,
                    const usm_value* arguments, size_t count, usm_value* results);
/* Adds a guaranteed tail call, which ends the block. The signature must have the function's own results. */
usm_status usm_tail_call(usm_function* function, usm_value callee, const usm_signature* signature,
                         const usm_value* arguments, size_t count);

/* ---- Building: assembly ----
 * A module with any of this can be emitted, but cannot be compiled into memory. Its object is made by the
 * system's assembler. */

enum {
  USM_PURE = 1,      /* the assembly only computes its results, and is removed if they are not used */
  USM_INTEL = 2,     /* it is in Intel's dialect */
  USM_ALIGNSTACK = 4 /* it needs the stack to be aligned as for a call */
};

/* Adds inline assembly, with the text and constraints that it has in USM text. `flags` is 0 or a sum of the
 * above. The other arguments are as for usm_op_results. */
usm_status usm_assembly(usm_function* function, const char* text, const char* constraints, unsigned flags,
                        const usm_type* types, size_t result_count, const usm_value* operands, size_t count,
                        usm_value* results);
/* Adds lines of assembly, which go before all of the module's code. */
usm_status usm_module_assembly(usm_module* module, const char* text);

/* ---- Building: exceptions ---- */

/* As usm_call. If an exception leaves the callee and a clause of the block `pad` matches, control goes to
 * that block. Otherwise the instructions that you add next run when the call returns. */
usm_status usm_invoke(usm_function* function, usm_value callee, const usm_signature* signature,
                      const usm_value* arguments, size_t count, usm_value* results, usm_value pad);

typedef enum usm_clause_kind {
  USM_CATCH,  /* matches an exception of its one type */
  USM_FILTER, /* matches an exception that has none of its types */
  USM_CLEANUP /* has no type. The pad runs for any exception that a caller will handle */
} usm_clause_kind;

/* A type is the address of a global, from usm_global. The 64-bit constant 0 stands for all types. */
typedef struct usm_clause {
  usm_clause_kind kind;
  const usm_value* types;
  size_t type_count;
} usm_clause;

/* Makes the block that you have just placed a landing pad. `personality` comes from usm_global. `results`
 * receives two registers: the exception, and a 32-bit selector. Compare the selector with what "typeid" gives
 * for each type that you catch. If it is none of those, clean up and pass both values to "resume". */
usm_status usm_landing_pad(usm_function* function, usm_value personality, const usm_clause* clauses,
                           size_t count, usm_value* results);

/* ---- Building: source locations ---- */

/* Sets the source location of the instructions that you add next, for error messages and debuggers. Pass 0 if
 * you do not know the column. */
usm_status usm_locate(usm_function* function, const char* file, unsigned line, unsigned column);

/* ---- Building: variables and types for debuggers ----
 * These describe the source program. They have an effect only with the option "debug", and do not change
 * optimised code. Sizes and offsets count bytes. */

/* A type of the source program. It is valid only in its own module, and is never 0. */
typedef uint64_t usm_debug_type;
enum { USM_DEBUG_VOID = 1 }; /* for a function's result, or for what a pointer points to */

typedef enum usm_debug_encoding {
  USM_DEBUG_SIGNED,
  USM_DEBUG_UNSIGNED,
  USM_DEBUG_BOOLEAN,
  USM_DEBUG_FLOAT,
  USM_DEBUG_SIGNED_CHAR,
  USM_DEBUG_UNSIGNED_CHAR
} usm_debug_encoding;

usm_debug_type usm_debug_base_type(usm_module* module, const char* name, usm_debug_encoding encoding,
                                   size_t size);
usm_debug_type usm_debug_pointer_type(usm_module* module, usm_debug_type target);
usm_debug_type usm_debug_array_type(usm_module* module, usm_debug_type element, size_t count);
usm_debug_type usm_debug_typedef(usm_module* module, const char* name, usm_debug_type type);

/* These make a type without members, so that the members that you then add can point to it. Add them all
 * before you use the type for a member or an element. Any of the names may be NULL. */
usm_debug_type usm_debug_struct_type(usm_module* module, const char* name, size_t size);
usm_debug_type usm_debug_union_type(usm_module* module, const char* name, size_t size);
usm_status usm_debug_member(usm_module* module, usm_debug_type record, const char* name, usm_debug_type type,
                            size_t offset);

/* Makes an enumeration that is stored as the base type `integer`. `name` may be NULL. */
usm_debug_type usm_debug_enum_type(usm_module* module, const char* name, usm_debug_type integer);
usm_status usm_debug_enumerator(usm_module* module, usm_debug_type enumeration, const char* name,
                                int64_t value);

/* Gives the function its name in the source, and its result type. Its line is that of the latest usm_locate.
 */
usm_status usm_debug_function(usm_function* function, const char* name, usm_debug_type result);
/* The instructions and variables that you add between these two calls are in an inner scope. Scopes nest. */
usm_status usm_debug_begin_scope(usm_function* function);
usm_status usm_debug_end_scope(usm_function* function);

enum {
  USM_DEBUG_PARAMETER = 1, /* the variable is the function's next parameter */
  USM_DEBUG_ADDRESS = 2    /* the variable is in memory, at the address that the register now holds */
};

/* Declares a variable in the current scope, at the line of the latest usm_locate. Its value is that of the
 * register `value`, however often you assign it. `flags` is 0 or a sum of the above. */
usm_status usm_debug_variable(usm_function* function, const char* name, usm_debug_type type, usm_value value,
                              unsigned flags);
/* Declares the data as a global variable. */
usm_status usm_debug_global(usm_data* data, const char* name, usm_debug_type type);

#ifdef __cplusplus
}
#else
/* Expands to an array and its count, as in usm_op(f, "add", USM_I32, USM_VALUES(a, b)). Each argument is
 * evaluated once. */
#define USM_VALUES(...) \
  (const usm_value[]){__VA_ARGS__}, sizeof((const usm_value[]){__VA_ARGS__}) / sizeof(usm_value)
#endif

#endif
