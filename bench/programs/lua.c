/* An interpreter with computed gotos (Debian's source package lua5.4): calls, tables, strings and floats. */
#define LUA_CORE
#define LUA_LIB
#define luai_makeseed(state) 1
#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcode.c"
#include "lcorolib.c"
#include "lctype.c"
#include "ldblib.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "linit.c"
#include "liolib.c"
#include "llex.c"
#include "lmathlib.c"
#include "lmem.c"
#include "loadlib.c"
#include "lobject.c"
#include "lopcodes.c"
#include "loslib.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "lstrlib.c"
#include "ltable.c"
#include "ltablib.c"
#include "ltm.c"
#include "lundump.c"
#include "lutf8lib.c"
#include "lvm.c"
#include "lzio.c"

static const char script[] =
    "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end\n"
    "local function tree(depth) if depth == 0 then return {} end return {tree(depth - 1), tree(depth - 1)} end\n"
    "local function nodes(t) return t[1] and 1 + nodes(t[1]) + nodes(t[2]) or 1 end\n"
    "local function primes(n)\n"
    "  local seen, count = {}, 0\n"
    "  for i = 2, n do seen[i] = false end\n"
    "  for i = 2, n do\n"
    "    if not seen[i] then count = count + 1 for j = i + i, n, i do seen[j] = true end end\n"
    "  end\n"
    "  return count\n"
    "end\n"
    "local function words(n)\n"
    "  local list, counts, x = {}, {}, 1\n"
    "  for i = 1, n do x = (x * 75 + 74) % 65537 list[i] = 'w' .. x end\n"
    "  table.sort(list)\n"
    "  for word in table.concat(list, ' '):gmatch('w%d%d') do counts[word] = (counts[word] or 0) + 1 end\n"
    "  return counts.w12 .. ':' .. list[n // 2]\n"
    "end\n"
    "local function orbit(n)\n"
    "  local x, y, u, v = 1.0, 0.0, 0.0, 1.0\n"
    "  for _ = 1, n do\n"
    "    local pull = 0.001 / (x * x + y * y)\n"
    "    u, v = u - x * pull, v - y * pull\n"
    "    x, y = x + u * 0.001, y + v * 0.001\n"
    "  end\n"
    "  return string.format('%.4f', x)\n"
    "end\n"
    "local cut, total = quick and 40 or 1, 0\n"
    "for _ = 1, 40 // cut do total = total + nodes(tree(12)) end\n"
    "print(fib(quick and 22 or 31), total, primes(1500000 // cut), words(80000 // cut), orbit(2000000 // cut))\n";

int main(int argc, char **argv) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  lua_pushboolean(state, argc > 1 && argv[1]);
  lua_setglobal(state, "quick");
  int failed = luaL_dostring(state, script);
  if (failed) puts(lua_tostring(state, -1));
  lua_close(state);
  return failed;
}
