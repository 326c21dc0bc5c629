"""The processes in which uploads are parsed and student code runs.

judge (client.py) -> forkserver.py -> a loader, and one worker at a time (worker.py, confine.py)
"""
