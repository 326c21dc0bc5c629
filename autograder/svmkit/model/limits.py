"""Every limit on an upload and on student code. docs/grading.md states them for users.

Seconds are CPU time plus time asleep, so waiting for a busy machine does not count.
"""

MB = 2**20

# Of an upload.
MAX_FILE = 100 * MB  # a notebook or a zip
MAX_TOTAL = 500 * MB  # all notebooks and zips, unpacked
MAX_CODE = 1 * MB  # the code in one file
MAX_ALL_CODE = 20 * MB
MAX_PROSE = 20_000  # characters of a text cell or an answer, without its pictures
MAX_PICTURES = 5 * MB  # pasted into one text cell or answer
MAX_FILES = 5_000  # not counting virtual environments and other clutter
MAX_ZIP_DEPTH = 4
MAX_FOLDER_DEPTH = 40
PARSER_MEMORY = 600 * MB
PARSER_SECONDS = 20

# Of the handout's data files, and what each byte of them adds to KEPT_MEMORY and MAX_MEMORY.
MAX_DATA = 100 * MB
KEPT_PER_BYTE = 10
MEMORY_PER_BYTE = 25

# Of the run of its top-level statements.
STATEMENT_SECONDS = 4.0
RUN_SECONDS = 10.0  # once a run has used this, each statement gets LATE_SECONDS
LATE_SECONDS = 0.05
GRACE_SECONDS = 2.0  # for compiled code to notice a stop, before its worker is killed
MAX_KILLS = 3  # after which only simple statements, and those that finished before, are run
ALL_RUNS_SECONDS = 60.0  # likewise
KEPT_MEMORY = 150 * MB  # that the statements may leave behind, in all

# Of the calls that checks make. A function's own limit is in assignment.toml.
ANSWER_SECONDS = 0.3
READ_SECONDS = 20.0  # to copy a variable and send it, which is on nobody's time
MOST_SECONDS = 80  # the limits of an assignment, added up
MAX_CRASHES = 4  # of one function, after which it is not called again

# Of all the workers of one submission. Gradescope gives 300 s of CPU: ten minutes at half a core.
SUBMISSION_SECONDS = 240

# Of one worker.
MAX_MEMORY = 448 * MB  # beyond the libraries, so that all of it fits in Gradescope's 768 MB
MAX_THREADS = 64
MAX_OPEN_FILES = 256
MAX_FILE_SIZE = 8 * MB
MAX_SCRATCH = 64 * MB  # beyond the handout's files
MAX_SCRATCH_FILES = 2_000
MAX_REPLY = 8 * MB  # and for a variable, twice the size of the reference's more


def worker_memory(data_size: int) -> int:
    """MAX_MEMORY, for an assignment with this many bytes of data."""
    return MAX_MEMORY + MEMORY_PER_BYTE * data_size


def kept_memory(data_size: int) -> int:
    """KEPT_MEMORY, likewise."""
    return KEPT_MEMORY + KEPT_PER_BYTE * data_size
