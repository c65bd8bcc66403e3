/* A JIT for Tiny, a language of 64-bit integers. docs/tutorial.md walks through it.
 *   tiny [-O2] [-g] [--ssa] FILE */
#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <usm/usm.h>

enum { MAX_WORD = 64, MAX_PARAMETERS = 8, MAX_NAMES = 256, MAX_DEPTH = 200 };

/* ---- Tokens ---- */

static const char* path;
static FILE* input;
static char token[MAX_WORD]; /* empty at the end of the file */
static unsigned line = 1;

static void fail(const char* message) {
  fprintf(stderr, "%s:%u: error: %s, at '%s'\n", path, line, message, token);
  exit(1);
}

static int skip_space(void) {
  bool in_comment = false;
  int next = 0;
  while ((next = getc(input)) != EOF && (in_comment || next == '#' || isspace(next))) {
    in_comment = (in_comment || next == '#') && next != '\n';
    line += next == '\n';
  }
  return next;
}

static void advance(void) {
  int next = skip_space();
  size_t length = 0;
  if (isalnum(next) || next == '_') {
    for (; isalnum(next) || next == '_'; next = getc(input)) {
      if (length == MAX_WORD - 1) fail("the word is too long");
      token[length++] = (char)next;
    }
  } else if (next != EOF) {
    token[length++] = (char)next;
    next = getc(input);
    if (next == '=' && strchr("<>=!", token[0])) {
      token[length++] = '=';
      next = getc(input);
    }
  }
  ungetc(next, input);
  token[length] = '\0';
}

static bool take(const char* word) {
  if (strcmp(token, word) != 0) return false;
  advance();
  return true;
}

static void expect(const char* word) {
  char message[32];
  snprintf(message, sizeof message, "expected '%s'", word);
  if (!take(word)) fail(message);
}

/* ---- Names ---- */

typedef struct {
  char text[MAX_WORD];
  uint64_t meaning; /* a variable's register, or a function's number of parameters */
} Name;

typedef struct {
  Name names[MAX_NAMES];
  size_t count;
} Scope;

static Scope variables, functions;

static Name read_name(void) {
  Name name = {"", 0};
  if (!isalpha((unsigned char)token[0]) && token[0] != '_') fail("expected a name");
  strcpy(name.text, token);
  advance();
  return name;
}

static void declare(Scope* scope, Name name, uint64_t meaning) {
  if (scope->count == MAX_NAMES) fail("there are too many names");
  name.meaning = meaning;
  scope->names[scope->count++] = name;
}

static uint64_t look_up(const Scope* scope, Name name) {
  for (size_t i = scope->count; i-- > 0;) {
    if (strcmp(scope->names[i].text, name.text) == 0) return scope->names[i].meaning;
  }
  strcpy(token, name.text);
  fail("unknown name");
  return 0;
}

/* ---- Expressions: each gives the value that holds its result ---- */

static usm_function* function; /* the one that is being built */
static unsigned depth;

static usm_signature signature_of(size_t parameter_count) {
  static const usm_type words[MAX_PARAMETERS] = {USM_I64, USM_I64, USM_I64, USM_I64,
                                                 USM_I64, USM_I64, USM_I64, USM_I64};
  return (usm_signature){
      .results = words, .result_count = 1, .parameters = words, .parameter_count = parameter_count};
}

static usm_value expression(int weakest);

static usm_value call(Name callee) {
  usm_value arguments[MAX_PARAMETERS];
  const usm_signature signature = signature_of(look_up(&functions, callee));
  for (size_t i = 0; i < signature.parameter_count; i++) {
    if (i > 0) expect(",");
    arguments[i] = expression(0);
  }
  expect(")");
  usm_value result = 0;
  usm_call(function, usm_global(function, callee.text), &signature, arguments, signature.parameter_count,
           &result);
  return result;
}

static usm_value operand(void) {
  if (take("-")) return usm_op(function, "neg", USM_I64, USM_VALUES(expression(4)));
  if (take("(")) {
    const usm_value inner = expression(0);
    expect(")");
    return inner;
  }
  if (isdigit((unsigned char)token[0])) {
    if (token[strspn(token, "0123456789")] != '\0' || strlen(token) > 18)
      fail("expected a number of at most 18 digits");
    const usm_value number = usm_int(function, USM_I64, strtoll(token, NULL, 10));
    advance();
    return number;
  }
  const Name name = read_name();
  return take("(") ? call(name) : look_up(&variables, name);
}

/* From the strongest to the weakest. */
static const struct {
  const char* symbol;
  const char* opcode;
  int strength;
} operators[] = {{"*", "mul", 3}, {"/", "div", 3}, {"%", "rem", 3}, {"+", "add", 2},
                 {"-", "sub", 2}, {"<", "lt", 1},  {"<=", "le", 1}, {">", "gt", 1},
                 {">=", "ge", 1}, {"==", "eq", 1}, {"!=", "ne", 1}};

static usm_value expression(int weakest) {
  if (++depth > MAX_DEPTH) fail("the nesting is too deep");
  usm_value left = operand();
  for (size_t i = 0; i < sizeof operators / sizeof *operators && operators[i].strength >= weakest; i++) {
    if (!take(operators[i].symbol)) continue;
    const usm_value right = expression(operators[i].strength + 1);
    left = usm_op(function, operators[i].opcode, USM_I64, USM_VALUES(left, right));
    i = (size_t)-1; /* and look for the next operator */
  }
  depth--;
  return left;
}

/* ---- Statements ---- */

static void block(void);

static void jump(usm_value target) { usm_op(function, "j", USM_VOID, USM_VALUES(target)); }

/* A condition and the block that it guards. If it is zero, control goes to `otherwise`. */
static void guarded_block(usm_value otherwise) {
  const usm_value then = usm_block(function, "then");
  usm_op(function, "jnz", USM_VOID, USM_VALUES(expression(0), then, otherwise));
  usm_place(function, then);
  block();
}

static void if_statement(void) {
  const usm_value otherwise = usm_block(function, "else");
  const usm_value end = usm_block(function, "endif");
  guarded_block(otherwise);
  jump(end);
  usm_place(function, otherwise);
  if (take("else")) block();
  usm_place(function, end);
}

static void while_statement(void) {
  const usm_value test = usm_block(function, "while");
  const usm_value end = usm_block(function, "done");
  usm_place(function, test);
  guarded_block(end);
  jump(test);
  usm_place(function, end);
}

static void simple_statement(void) {
  if (take("return")) {
    usm_op(function, "ret", USM_VOID, USM_VALUES(expression(0)));
  } else if (take("let")) {
    const Name name = read_name();
    const usm_value variable = usm_register(function, USM_I64, name.text);
    expect("=");
    usm_assign(function, variable, expression(0));
    declare(&variables, name, variable);
  } else {
    const Name name = read_name();
    if (take("(")) {
      call(name);
    } else {
      expect("=");
      usm_assign(function, look_up(&variables, name), expression(0));
    }
  }
  expect(";");
}

static void block(void) {
  const size_t outer_count = variables.count;
  if (++depth > MAX_DEPTH) fail("the nesting is too deep");
  expect("{");
  while (!take("}")) {
    usm_locate(function, path, line, 0);
    if (take("if")) {
      if_statement();
    } else if (take("while")) {
      while_statement();
    } else {
      simple_statement();
    }
  }
  depth--;
  variables.count = outer_count;
}

/* ---- Functions: each is a module, and is compiled as soon as it has been read ---- */

static usm_module* definition(usm_context* context) {
  const unsigned first_line = line;
  expect("fn");
  const Name name = read_name();
  variables.count = 0;
  expect("(");
  while (!take(")")) {
    if (variables.count == MAX_PARAMETERS) fail("there are too many parameters");
    if (variables.count > 0) expect(",");
    declare(&variables, read_name(), 0);
  }
  declare(&functions, name, variables.count);

  usm_module* module = usm_module_new(context, path);
  const usm_signature signature = signature_of(variables.count);
  function = usm_function_new(module, name.text, &signature, 0);
  usm_locate(function, path, first_line, 0);
  for (size_t i = 0; i < variables.count; i++) variables.names[i].meaning = usm_parameter(function, i);
  block();
  usm_op(function, "ret", USM_VOID, USM_VALUES(usm_int(function, USM_I64, 0)));
  return module;
}

/* ---- The host ---- */

static int64_t print(int64_t value) {
  printf("%" PRId64 "\n", value);
  return value;
}

static void require(bool has_worked, const usm_context* context) {
  if (has_worked) return;
  fprintf(stderr, "%s\n", usm_error(context));
  exit(1);
}

int main(int argc, char** argv) {
  usm_context* context = usm_context_new();
  bool shows_ssa = false;
  int next = 1;
  for (; next < argc; next++) {
    if (strcmp(argv[next], "-O2") == 0) {
      usm_set_option(context, "optimize", "2");
    } else if (strcmp(argv[next], "-g") == 0) {
      usm_set_option(context, "debug", "1");
    } else if (strcmp(argv[next], "--ssa") == 0) {
      shows_ssa = true;
    } else {
      break;
    }
  }
  if (next != argc - 1) return fputs("usage: tiny [-O2] [-g] [--ssa] FILE\n", stderr), 2;
  path = argv[next];
  input = fopen(path, "r");
  if (input == NULL) return perror(path), 1;

  usm_define_function(context, "print", (usm_function_pointer)print);
  declare(&functions, (Name){"print", 0}, 1);

  usm_code* code[MAX_NAMES] = {NULL};
  size_t count = 0;
  advance();
  do {
    usm_module* module = definition(context);
    code[count] = usm_compile(module);
    require(code[count++] != NULL, context);
    if (shows_ssa) require(usm_emit_file(module, USM_SSA, "/dev/stdout") == USM_OK, context);
    usm_module_free(module);
  } while (token[0] != '\0');

  const Name last = functions.names[functions.count - 1];
  if (strcmp(last.text, "main") != 0 || last.meaning != 0) fail("the last function has to be main()");
  int64_t (*const start)(void) = (int64_t (*)(void))usm_lookup_function(code[count - 1], "main");
  const int status = (int)start();

  while (count > 0) usm_code_free(code[--count]);
  usm_context_free(context);
  fclose(input);
  return status;
}
