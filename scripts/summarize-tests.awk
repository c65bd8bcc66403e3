# Reads GoogleTest's logs. Shows what each failed test wrote, and then the totals.
# With -v refusesSkips=1, a test fails if it is skipped for any reason but the absence of ../shared.
function fail() { failed++; printf "%s", transcript; transcript = "" }

# A test that began and never ended has crashed its shard.
FNR == 1 && transcript { fail() }
/^\[ RUN      \]/ { skips = excuses = 0 }
/^\[ RUN      \]/ || transcript { transcript = transcript $0 "\n" }
!transcript { next }

/: Skipped$/ { skips++ }
$0 == "../shared is absent" { excuses++ }
/^\[       OK \]/ { passed++; transcript = "" }
/^\[  SKIPPED \]/ && refusesSkips && (excuses == 0 || excuses < skips) {
  transcript = transcript "error: " $4 " is skipped, which only the absence of ../shared excuses\n"
  fail()
  next
}
/^\[  SKIPPED \]/ { skipped++; transcript = "" }
/^\[  FAILED  \]/ { fail() }

END {
  if (transcript) fail()
  printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
  exit failed || passed + skipped == 0
}
