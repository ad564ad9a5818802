# Prints the totals at the head of Automake's test-suite.log as one line, and says if the tests ran on the simulator.
/^# (PASS|SKIP|XFAIL|FAIL|XPASS|ERROR):/ && !($2 in count) { count[$2] = $3 }
END {
    file = FILENAME
    sub(/[^\/]*$/, "tests/wrapper", file)
    getline wrapper <file
    printf "%d passed, %d failed, %d skipped%s\n", count["PASS:"],
        count["FAIL:"] + count["XPASS:"] + count["ERROR:"], count["SKIP:"] + count["XFAIL:"],
        wrapper ~ /simulate/ ? "; the GPU was simulated" : ""
}
