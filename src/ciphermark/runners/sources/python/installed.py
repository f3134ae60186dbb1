"""Succeeds if one of the packages named can be imported, without the cost of importing it."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036 (this is the user's interpreter)
        sys.exit("the runner needs Python 3.9 or later")
    if not any(finder.find_spec(name, None) for name in sys.argv[1:] for finder in sys.meta_path):
        sys.exit("this Python has no package " + sys.argv[1])
