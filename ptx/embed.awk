# Writes the .ptx files named as arguments as a C table, each under its path below ptx/, without the suffix.
# The statement on a #part line is left out, with the lines that continue it from column 24.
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
in_heading && index($0, "                        //") == 1 { next }
{
    in_heading = $1 == "#part"
    if (in_heading)
        sub(/ *\/\/.*/, "")
    line = ""
    for (i = 1; i <= length($0); i++) {
        c = substr($0, i, 1)
        line = line (c == "\\" || c == "\"" || c == "?" ? "\\" : "") c
    }
    print "\"" line "\\n\""
}
END { print "},\n{NULL, NULL}};" }
