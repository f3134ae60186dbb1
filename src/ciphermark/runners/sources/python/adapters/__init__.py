"""One module per library, each with a `LIBRARY`. They import the library only when a job needs it."""
