# Code for page.awk. A fence below `<!-- snippet: FILE -->` says which lines of FILE to show; the
# book takes them from the file, and warns if they are no longer there.

function trimmed(line) {
    gsub(/^[ \t]+|[ \t\r]+$/, "", line)
    return line
}

# Fills `lines`, and returns how many there are. A student's file is read from its stub.
function read_source(path, lines,    stub, search, count, line) {
    stub = path
    sub(/[^\/]*$/, "", stub)
    search = "ls " quoted(stub) "grading/stub/" quoted(substr(path, length(stub) + 1)) " " \
        quoted(stub) "grading/*/stub/" quoted(substr(path, length(stub) + 1)) " 2>/dev/null"
    if ((search | getline stub) > 0)
        path = stub
    close(search)
    while ((getline line < path) > 0)
        lines[++count] = line
    close(path)
    return count
}

function snippet_start(lines, count,    first, i) {
    for (first = 1; first + snippet_length - 1 <= count; first++) {
        for (i = 1; i <= snippet_length; i++)
            if (trimmed(lines[first + i - 1]) != trimmed(snippet[i]))
                break
        if (i > snippet_length)
            return first
    }
    return 0
}

function print_snippet(    path, lines, first, i) {
    path = resolved(snippet_file)
    snippet_file = ""
    if (path ~ /^(solutions|tests)\//) {
        warn("the book may not show " path)
        return
    }
    first = snippet_start(lines, read_source(path, lines))
    if (!first)
        warn("the lines above are no longer in " path)
    for (i = 1; i <= snippet_length; i++)
        print indentation(snippet[i]) trimmed(first ? lines[first + i - 1] : snippet[i])
}

function indentation(line) {
    sub(/[^ ].*/, "", line)
    return line
}
