// Searches the book's whole text. Doxygen's own search knows only symbols and the titles of pages.
// search-index.js follows this file, and calls section() and line().
"use strict";

const bookSections = [];

function section(address, page, title) {
    bookSections.push({address, page, title, text: ""});
}

function line(text) {
    bookSections.at(-1).text += " " + text.trim();
}

// The sections that hold every word: those with a word in the title first, then by mentions.
function searchBook(words) {
    const mentions = (text, word) => text.toLowerCase().split(word).length - 1;
    const scoreOf = (entry, word) => 100 * mentions(entry.title, word) + mentions(entry.text, word);
    return bookSections
        .map(entry => ({entry, scores: words.map(word => scoreOf(entry, word))}))
        .filter(({scores}) => scores.every(score => score > 0))
        .map(({entry, scores}) => ({entry, total: scores.reduce((a, b) => a + b)}))
        .sort((a, b) => b.total - a.total)
        .map(({entry}) => entry);
}

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

function searchResult(entry, word) {
    const start = Math.max(0, entry.text.toLowerCase().indexOf(word) - 40);
    const excerpt = entry.text.slice(start, start + 150).replace(/^\S*\s|\s\S*$/g, "");
    return element("a", {href: entry.address}, element("b", {}, entry.title),
                   element("small", {}, entry.title === entry.page ? "" : entry.page),
                   element("div", {}, (start > 0 ? "… " : "") + excerpt + " …"));
}

document.addEventListener("DOMContentLoaded", () => {
    const box = element("input", {id: "book-search", type: "search", placeholder: "Search"});
    const results = element("div", {id: "book-results", hidden: true});
    box.addEventListener("input", () => {
        const words = box.value.toLowerCase().match(/\S+/g) ?? [];
        const found = words.length > 0 ? searchBook(words).slice(0, 30) : [];
        results.replaceChildren(...found.map(entry => searchResult(entry, words[0])));
        if (found.length === 0)
            results.append(element("p", {}, "Nothing in the book has all of those words."));
        results.hidden = words.length === 0;
    });
    box.addEventListener("keydown", event => {
        if (event.key === "Enter")
            results.querySelector("a")?.click();
    });
    document.addEventListener("click", event => results.hidden ||= event.target !== box);
    document.getElementById("titlearea").after(box);
    document.body.append(results);
});
