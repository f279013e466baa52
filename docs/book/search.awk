# The search index for page.awk: appends to `search_file` one call for each section, and one for
# each line of its text. search.js defines the functions.

function javascript(text) {
    if (gsub(/\]\([^() ]+\)/, "", text))
        gsub(/\[/, "", text)
    gsub(/[`\r]|\*\*|\/\/\//, "", text)
    gsub(/[\\"]/, "\\\\&", text)
    return "\"" text "\""
}

function index_section(title, label,    address) {
    address = (page_id == "mainpage" ? "index" : page_id) ".html"
    if (label == page_id)
        page_title = title
    else
        address = address "#" label
    print "section(" javascript(address) "," javascript(page_title) "," javascript(title) ");" \
        >> search_file
}

page_title != "" && /[A-Za-z]/ && !/^#+ |^ *```|^ *<!--/ {
    print "line(" javascript($0) ");" >> search_file
}
