/* A database (Debian's source package sqlite3), in memory: inserts, an index, a join, updates and deletions. */
#define SQLITE_THREADSAFE 0
#define SQLITE_OMIT_LOAD_EXTENSION
#include "sqlite3.c"

static const char script[] =
    "CREATE TABLE sale(id INTEGER PRIMARY KEY, item INTEGER, buyer TEXT, price REAL);\n"
    "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT);\n"
    "WITH RECURSIVE n(i, x) AS (SELECT 1, 1 UNION ALL SELECT i + 1, (x * 75 + 74) %% 65537 FROM n WHERE i < %d)\n"
    "  INSERT INTO sale SELECT i, x %% 1000, 'b' || (x %% 5003), (x %% 997) / 4.0 FROM n;\n"
    "INSERT INTO item SELECT DISTINCT item, printf('item %%04d', item) FROM sale;\n"
    "CREATE INDEX by_buyer ON sale(buyer, price);\n"
    "SELECT name, count(*), sum(price) FROM sale JOIN item ON item = item.id GROUP BY name ORDER BY 3 DESC, 1 LIMIT 2;\n"
    "UPDATE sale SET price = price + 1 WHERE buyer LIKE 'b%%7';\n"
    "SELECT count(*) FROM sale a WHERE price >= (SELECT max(price) FROM sale b WHERE b.buyer = a.buyer);\n"
    "DELETE FROM sale WHERE id %% 3 = 0;\n"
    "SELECT count(DISTINCT buyer), max(length(buyer) * price) FROM sale;\n";

static int printRow(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++) printf("%s%c", values[i], i + 1 < count ? '|' : '\n');
  return 0;
}

int main(int argc, char **argv) {
  sqlite3 *database;
  sqlite3_open(":memory:", &database);
  char *statements = sqlite3_mprintf(script, argc > 1 && argv[1] ? 4000 : 150000);
  int failed = sqlite3_exec(database, statements, printRow, 0, 0);
  if (failed) puts(sqlite3_errmsg(database));
  sqlite3_close(database);
  return failed;
}
