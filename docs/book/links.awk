# Links and pictures for page.awk. `index_file` lists the book's pages as "PATH ID"; pictures are
# copied into the folder `images`.

BEGIN {
    while ((getline entry < index_file) > 0) {
        split(entry, fields, " ")
        ids[fields[1]] = fields[2]
    }
    page_id = page in ids ? ids[page] : "mainpage"
}

# The path in the checkout of `target`, which is relative to the page.
function resolved(target,    path) {
    path = page
    sub(/[^\/]*$/, "", path)
    path = path target
    while (sub(/[^\/.]+\/\.\.\//, "", path))
        ;
    return path
}

function quoted(text) {
    gsub(/'/, "'\\''", text)
    return "'" text "'"
}

# GitHub's anchor for a heading, made unique in the book by the page's id.
function section_label(id, title) {
    title = tolower(title)
    gsub(/[^a-z0-9_ -]/, "", title)
    gsub(/[ _-]+/, "-", title)
    gsub(/^-|-$/, "", title)
    return id "-" title
}

function picture(text, path,    name) {
    name = path
    gsub(/\//, "-", name)
    if (system("cp " quoted(path) " " quoted(images "/" name)) != 0)
        warn("there is no picture " path)
    gsub(/"/, "'", text)
    return "<img src=\"" name "\" alt=\"" text "\"/>"
}

# A link to a file that is not in the book becomes plain text.
function converted_link(link,    middle, text, target, parts, path, id) {
    middle = index(link, "](")
    text = substr(link, index(link, "[") + 1, middle - index(link, "[") - 1)
    target = substr(link, middle + 2, length(link) - middle - 2)
    if (target ~ /^[a-z]+:/)
        return "[" with_code_spans(text) "](" target ")"
    split(target, parts, "#")
    path = parts[1] == "" ? page : resolved(parts[1])
    if (link ~ /^!/)
        return picture(text, path)

    if (path in ids) {
        id = parts[2] == "" ? ids[path] : section_label(ids[path], parts[2])
        gsub(/[`"]/, "", text)
        return "\\ref " id " \"" text "\""
    }
    # A handout leaves out some chapters, the solutions and the tests.
    if (path !~ /^(chapters|solutions|tests)\// && system("test -e " quoted(path)) != 0)
        warn("the link to " target " leads nowhere")
    return with_code_spans(text)
}
