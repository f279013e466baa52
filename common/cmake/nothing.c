// Compiled in place of a chapter's grading data that is broken. ISO C forbids an empty file.
typedef int Nothing;
