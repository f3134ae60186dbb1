"""Published known-answer files, NIST CAVP and LWC, read as they are and run through a library."""

from ciphermark.vectors.model import Tally, VectorFile
from ciphermark.vectors.read import read_vectors
from ciphermark.vectors.run import run_vector_files

__all__ = ["Tally", "VectorFile", "read_vectors", "run_vector_files"]
