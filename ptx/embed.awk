# Writes the .ptx files named as arguments as a C table, each under its path below ptx/, without the suffix.
BEGIN {
    print "/* Generated from ptx/ by embed.awk. */"
    print "#include \"cuda/expand.h\""
    print "const struct rdx_ptx_file rdx_ptx_files[] = {"
}
FNR == 1 {
    name = FILENAME
    sub(/^(.*\/)?ptx\//, "", name)
    sub(/\.ptx$/, "", name)
    printf "%s{\"%s\",\n", NR == 1 ? "" : "},\n", name
}
{
    line = ""
    for (i = 1; i <= length($0); i++) {
        c = substr($0, i, 1)
        line = line (c == "\\" || c == "\"" || c == "?" ? "\\" : "") c
    }
    print "\"" line "\\n\""
}
END { print "},\n{NULL, NULL}};" }
