# Reads LLVM's IR, and prints a note at the submission's line that first calls `callee`. A call in
# a header belongs to the line into which it was inlined.

function field(node, name) {
    if (!match(nodes[node], name ": !?[0-9]+"))
        return ""
    return substr(nodes[node], RSTART + length(name) + 2, RLENGTH - length(name) - 2)
}

!place && / call / && index($0, callee) && match($0, /!dbg ![0-9]+/) {
    place = substr($0, RSTART + 5, RLENGTH - 5)
}

/^![0-9]+ = / { nodes[$1] = $0 }

END {
    for (; place; place = field(place, "inlinedAt")) {
        if (nodes[field(field(place, "scope"), "file")] ~ /solution\.hip"/) {
            print "solution.hip:" field(place, "line") ": note: it is used here"
            exit
        }
    }
}
