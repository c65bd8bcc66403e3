"""Prints LLVM's text from standard input with other space between its tokens."""
import random
import re
import sys

SPACES = {
    "line": [" "],
    "column": ["\n"],
    "mixed": [" ", "  ", "\t", "\n", "\r\n", "\n\n  ", ' ; } " ( @x = /*\n', ";{\r\n"],
    "blocks": [" ", "\n", '/* } \n " ; ) */', "/**/"],
}
# A sigil keeps its name or string, and a label its colon.
TOKEN = re.compile(r';.*|[%@!$#^c]?(?:"[^"]*"|[-\w.$+]+):?|!\{|\S')

tokens = [it for it in TOKEN.findall(sys.stdin.read()) if not it.startswith(";")]
choose = random.Random(1).choice
sys.stdout.write("".join(it + choose(SPACES[sys.argv[1]]) for it in tokens))
