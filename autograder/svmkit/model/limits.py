"""What one child may use. Time limits are the assignment's."""

MB = 2**20

MAX_MEMORY = 448 * MB  # beyond the libraries, so that all of it fits in Gradescope's 768 MB
MAX_THREADS = 64
MAX_OPEN_FILES = 32
MAX_FILE_SIZE = 8 * MB
MAX_SCRATCH = 64 * MB
MAX_SCRATCH_FILES = 2_000
MAX_REPLY = 8 * MB

LOADER_MEMORY = 600 * MB
LOADER_SECONDS = 5
