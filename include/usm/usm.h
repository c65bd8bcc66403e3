/* usm-ssa's C interface: build or read a module, then write it out or compile it into memory.
 * docs/library.md is the guide, and docs/language.md says what each instruction means.
 *
 * Errors. A call that fails returns USM_FAILED, NULL or 0, and usm_error says why. Any call may be given what
 * a failed one returned, and fails in turn. A module remembers the first failure of a call that builds it,
 * and is refused with that message from then on. So it is enough to test usm_compile or usm_emit.
 *
 * Threads. A context and all that it made belong to one thread at a time. Contexts share nothing. Compiled
 * code may run on any thread.
 *
 * Memory. Strings and arrays are copied. Contexts, modules and code may be freed in any order, and NULL too.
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
typedef struct usm_data usm_data;         /* likewise */
typedef struct usm_code usm_code;

typedef enum usm_status { USM_OK = 0, USM_FAILED = 1 } usm_status;

/* Such as "0.1.0". */
const char* usm_version(void);

/* ---- Contexts ---- */

usm_context* usm_context_new(void);
void usm_context_free(usm_context* context);

/* The message of the latest failure, or "". It lasts until the next failure. */
const char* usm_error(const usm_context* context);

/* For whatever is written or compiled from now on. The first value in each list is the default.
 *   "target"    "" (the one that the input names, else this machine), "x86_64", "aarch64", "riscv64"
 *   "optimize"  "0", "2"
 *   "debug"     "0", "1": line tables, and code in memory is made known to gdb
 *   "perf-map"  "0", "1": code in memory is listed in /tmp/perf-PID.map
 *   "verify"    "0", "1": each function is checked after every pass
 *   "threads"   "1", or a larger number: at most so many compile one large text
 *   "passes"    "", or passes to run first, as in "a,b(option=value)"
 *   "plugin"    the path of one more plugin to load */
usm_status usm_set_option(usm_context* context, const char* name, const char* value);

/* Gives code that is compiled from now on a function or variable of the host. A name that a module leaves
 * undefined is looked for among these, then in the context's code, newest first, then in the process. */
typedef void (*usm_function_pointer)(void);
usm_status usm_define_function(usm_context* context, const char* name, usm_function_pointer function);
usm_status usm_define_data(usm_context* context, const char* name, void* address);

/* ---- Modules ---- */

/* An empty one, to build. The name appears in messages. */
usm_module* usm_module_new(usm_context* context, const char* name);
/* `language` is "usm", "qbe", "llvm" or "asm", or NULL to go by the name's suffix. The text is parsed, and
 * its errors are found, when the module is checked, written or compiled. It cannot be built upon. */
usm_module* usm_module_from_text(usm_context* context, const char* name, const char* language,
                                 const char* text, size_t size);
void usm_module_free(usm_module* module);

/* Finds the errors that do not depend on the target, and makes nothing. */
usm_status usm_check(usm_module* module);

typedef enum usm_format {
  USM_TEXT = 0,     /* USM text, as it was built or read */
  USM_SSA = 1,      /* USM text, in SSA form */
  USM_ASSEMBLY = 2, /* for the GNU assembler */
  USM_OBJECT = 3    /* ELF */
} usm_format;

/* The bytes, and a zero after them, last until the module is written again or freed. `size` may be NULL. */
const char* usm_emit(usm_module* module, usm_format format, size_t* size);
/* The file gets all of the bytes or stays as it was. */
usm_status usm_emit_file(usm_module* module, usm_format format, const char* path);

/* ---- Code in memory ---- */

/* Compiles the module, links it into this process and runs its constructors. The code does not need the
 * module. */
usm_code* usm_compile(usm_module* module);
/* Of what the code exports. Cast a function to its real type to call it. */
usm_function_pointer usm_lookup_function(usm_code* code, const char* name);
void* usm_lookup_data(usm_code* code, const char* name);
/* Later modules no longer find its names. Its destructors run and its memory goes as soon as no code that was
 * linked against it is left. No thread may be inside it then. */
void usm_code_free(usm_code* code);

/* ---- Building: types ---- */

/* An integer's type is its number of bits, from 1 to 64. */
typedef uint64_t usm_type;
enum {
  USM_I1 = 1,
  USM_I8 = 8,
  USM_I16 = 16,
  USM_I32 = 32,
  USM_I64 = 64,
  USM_F32 = 0x120,
  USM_F64 = 0x140,
  USM_VOID = 0x200, /* the result of an instruction that has none */
  /* The same as USM_I64, but as a member of a struct, which riscv64 then passes in other registers. */
  USM_POINTER = 0x240,

  /* In a signature, one of these may be added to a type. */
  USM_SIGNEXT = 0x10000, /* as for C's signed char and short, and on riscv64 for any 32-bit integer */
  USM_ZEROEXT = 0x20000, /* as for C's bool, unsigned char and unsigned short */
  USM_ENV = 0x30000,     /* a first parameter: a closure's pointer, outside C's registers for arguments */
  USM_SRET = 0x40000     /* a first parameter: the room for a result that is returned in memory */
};

/* Laid out as in C, for passing by value in this module's signatures. The value itself is always an address.
 */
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
  USM_LOCAL = 1,    /* not exported */
  USM_NOINLINE = 2, /* of a function */
  USM_CONSTANT = 4, /* of data: read-only */
  USM_THREAD = 8    /* of data: each thread has a copy, whose address "tlsaddr" gives */
};

usm_function* usm_function_new(usm_module* module, const char* name, const usm_signature* signature,
                               unsigned flags);

/* It starts empty. The alignment is a power of two. */
usm_data* usm_data_new(usm_module* module, const char* name, size_t alignment, unsigned flags);
/* Zeros, if `bytes` is NULL. */
usm_status usm_data_append(usm_data* data, const void* bytes, size_t size);
/* Eight bytes: the address of a global, plus the offset. */
usm_status usm_data_append_address(usm_data* data, const char* name, int64_t offset);

/* ---- Building: instructions ---- */

/* A register, a constant or a block of one function. It is never 0. */
typedef uint64_t usm_value;

/* A register may be assigned any number of times. A parameter is one, and so is every result. `name` may be
 * NULL. */
usm_value usm_register(usm_function* function, usm_type type, const char* name);
usm_value usm_parameter(usm_function* function, size_t index);
/* It wraps to the type's width. */
usm_value usm_int(usm_function* function, usm_type type, int64_t value);
usm_value usm_float(usm_function* function, usm_type type, double value);
/* The address of a function or data, which may be defined later or elsewhere. */
usm_value usm_global(usm_function* function, const char* name);

/* Jumps may name a block before it is placed. `name` may be NULL. */
usm_value usm_block(usm_function* function, const char* name);
/* Instructions go to this block from now on, and the block before it falls into it. Each is placed once. */
usm_status usm_place(usm_function* function, usm_value block);

/* Adds a portable instruction by its name in USM text, such as "add", "load volatile", "jnz" or "ret", and
 * gives its result. A conditional jump takes both of its blocks. With USM_VOID, what it gives only says that
 * it worked. */
usm_value usm_op(usm_function* function, const char* opcode, usm_type result, const usm_value* operands,
                 size_t count);
usm_status usm_assign(usm_function* function, usm_value target, usm_value value);
/* `callee` is any address. `results` receives one register for each result of the signature, unless it is
 * NULL. */
usm_status usm_call(usm_function* function, usm_value callee, const usm_signature* signature,
                    const usm_value* arguments, size_t count, usm_value* results);

/* Says where the instructions that follow come from, for messages and debuggers. The column may be 0. */
usm_status usm_locate(usm_function* function, const char* file, unsigned line, unsigned column);

#ifdef __cplusplus
}
#else
/* An array and its count, as in usm_op(f, "add", USM_I32, USM_VALUES(a, b)). Each is evaluated once. */
#define USM_VALUES(...) \
  (const usm_value[]){__VA_ARGS__}, sizeof((const usm_value[]){__VA_ARGS__}) / sizeof(usm_value)
#endif

#endif
