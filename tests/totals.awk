# Prints the totals at the head of Automake's test-suite.log as one line.
/^# (PASS|SKIP|XFAIL|FAIL|XPASS|ERROR):/ && !($2 in count) { count[$2] = $3 }
END {
    printf "%d passed, %d failed, %d skipped\n", count["PASS:"],
        count["FAIL:"] + count["XPASS:"] + count["ERROR:"], count["SKIP:"] + count["XFAIL:"]
}
